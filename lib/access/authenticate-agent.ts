import { hashToken } from '@/lib/base/keys';
import { type AgentLimits, defaultAgentLimits } from '@/lib/base/limits';
import { log } from '@/lib/base/log';
import { singleton } from '@/lib/base/singleton';
import { database } from '@/lib/db/database';
import { inWorkspace, refuseInsideTransaction } from '@/lib/db/transaction';
import type { AgentRef } from './standing';

export type AuthenticatedAgent = AgentRef & { limits: AgentLimits };

type KeyRow = AgentRef & { keyId: string; limits: Partial<AgentLimits>; useIsNews: boolean };

const beingNoted = singleton('keys being noted', () => new Set<string>());

/** The active agent that holds this key. It asks the database every time, so a revoked key stops at once. */
export async function authenticateAgent(key: string): Promise<AuthenticatedAgent | null> {
  refuseInsideTransaction('A key look-up');
  // Every request starts here, so it is one statement; the function steps into the directory role itself.
  const { rows } = await database().pool.query<KeyRow>({
    name: 'find_agent_key',
    text: 'SELECT * FROM find_agent_key($1)',
    values: [hashToken(key)],
  });
  const [found] = rows;
  if (!found) return null;
  if (found.useIsNews && !beingNoted.has(found.keyId)) void noteUse(found);
  return { workspaceId: found.workspaceId, agentId: found.agentId, limits: { ...defaultAgentLimits, ...found.limits } };
}

async function noteUse({ workspaceId, keyId }: KeyRow): Promise<void> {
  beingNoted.add(keyId);
  try {
    await inWorkspace(workspaceId, 'none', (tx) =>
      tx.db.agentKey.updateMany({ where: { id: keyId }, data: { lastUsedAt: tx.now } }),
    );
  } catch (error) {
    log.warn({ err: error, keyId }, 'Could not note the use of a key');
  } finally {
    beingNoted.delete(keyId);
  }
}
