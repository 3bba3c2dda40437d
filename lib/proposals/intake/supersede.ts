import type { Tx } from '@/lib/db/transaction';
import { endProposal } from '../end-proposal';
import { type LoadedProposal, lockProposal } from '../load-proposal';
import { isOpen, refusalByStatus } from '../status';

/** Makes way for an agent's re-plan. A proposal that has already ended, say with a request for changes, is only linked. */
export async function supersede(tx: Tx, id: string, agentId: string, successorId: string): Promise<LoadedProposal> {
  const proposal = await lockProposal(tx, id, agentId);
  if (proposal.status === 'consumed' || proposal.successorId) throw refusalByStatus(proposal, tx.now);

  if (isOpen(proposal, tx.now)) {
    await endProposal(tx, proposal, { cause: 'superseded', by: { kind: 'agent', id: agentId }, successorId });
  } else if (proposal.endedAt === null) {
    await endProposal(tx, proposal, { cause: 'expired', successorId });
  } else {
    await tx.db.proposal.update({ where: { id }, data: { successorId } });
  }
  return proposal;
}
