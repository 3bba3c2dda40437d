import { issueKey } from '@/lib/access/agent-keys';
import { agentSchema } from '@/lib/access/fields';
import { findAgent, saveAgent } from '@/lib/access/save-agent';
import type { MemberRef } from '@/lib/access/standing';
import { fieldsError } from '@/lib/base/errors';
import { validate } from '@/lib/base/validate';
import { type Changed, changeAuthority } from '../change-authority';

/** Creates an agent with one key. This is the only time that the key is seen. */
export function createAgent(member: MemberRef, input: unknown): Promise<Changed<{ agentId: string; key: string }>> {
  return changeAuthority(member, async (tx, admin) => {
    const fields = validate(agentSchema, input);
    const namesake = await findAgent(tx, fields.name);
    if (namesake) {
      const message = namesake.active ? 'Another agent has this name' : 'A deactivated agent has this name';
      throw fieldsError('conflict', [{ path: 'name', message }]);
    }
    const { agent } = await saveAgent(tx, fields, admin);
    return { agentId: agent.id, key: await issueKey(tx, agent.id, 'main', admin) };
  });
}
