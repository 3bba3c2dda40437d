import type { AgentRef } from '@/lib/access/standing';
import type { Actor } from '@/lib/audit/record-event';
import { inWorkspace } from '@/lib/db/transaction';
import { endProposal } from '../end-proposal';
import { lockProposal } from '../load-proposal';
import type { FullProposal } from '../public-form';
import { readFull } from '../read-proposals';
import { recordingRefusals } from '../refusals';
import { isOpen, refusalByStatus } from '../status';

/** An agent takes back its own proposal. It needs no grant and works while paused: stopping is always allowed. */
export function cancel({ workspaceId, agentId }: AgentRef, proposalId: string): Promise<FullProposal> {
  const actor: Actor = { kind: 'agent', id: agentId };
  return recordingRefusals({ workspaceId, actor, what: 'cancel', proposalId }, () =>
    inWorkspace(workspaceId, 'shared', async (tx) => {
      const proposal = await lockProposal(tx, proposalId, agentId);
      if (proposal.successorDue) {
        // Already revoked, but the gate must not go on to propose it again in the agent's name.
        await tx.db.proposal.update({ where: { id: proposalId }, data: { successorDue: false } });
      } else if (isOpen(proposal, tx.now)) {
        await endProposal(tx, proposal, { cause: 'cancelled', by: actor });
      } else {
        throw refusalByStatus(proposal, tx.now);
      }
      return readFull(tx, proposalId);
    }),
  );
}
