import type { AgentRef } from '@/lib/access/standing';
import { GateError } from '@/lib/base/errors';
import { inWorkspace } from '@/lib/db/transaction';
import type { FullProposal } from './public-form';
import { readFull } from './read-proposals';

/** The proposal that an Idempotency-Key made. Unlike sending the request again, it can never make one. */
export function getProposalByKey({ workspaceId, agentId }: AgentRef, key: string): Promise<FullProposal> {
  return inWorkspace(workspaceId, 'none', async (tx) => {
    const used = await tx.db.idempotencyKey.findUnique({ where: { agentId_key: { agentId, key } } });
    if (!used) throw new GateError('not_found', 'This agent has made no proposal with that key.');
    return readFull(tx, used.proposalId);
  });
}
