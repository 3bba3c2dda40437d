import { GateError } from '@/lib/base/errors';
import type { Agent } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';

export async function loadAgent(tx: Tx, id: string): Promise<Agent> {
  const agent = await tx.db.agent.findUnique({ where: { id } });
  if (!agent) throw new GateError('not_found', 'This workspace has no such agent.');
  return agent;
}
