import { recordEvent, theGate } from '@/lib/audit/record-event';
import { updateRow } from '@/lib/db/rows';
import { type Tx, acrossWorkspaces, inWorkspace } from '@/lib/db/transaction';
import { endProposal } from './end-proposal';
import { type LoadedProposal, lockProposal } from './load-proposal';
import { counts, statusAt } from './status';

const SWEEP_SIZE = 200;

/** Writes down what the clock has already decided. Nothing depends on this having run. */
export async function expireDue(): Promise<void> {
  const due = await acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<{ workspaceId: string; id: string }[]>`
      SELECT workspace_id AS "workspaceId", id FROM proposals WHERE status IN ('pending', 'approved') AND expires_at <= now()
      UNION SELECT workspace_id, proposal_id FROM approvals WHERE status = 'live' AND expires_at <= now()
      LIMIT ${SWEEP_SIZE}`,
  );
  for (const { workspaceId, id } of due) {
    await inWorkspace(workspaceId, 'shared', async (tx) => {
      const proposal = await lockProposal(tx, id);
      if (statusAt(proposal, tx.now) !== proposal.status) await endProposal(tx, proposal, { cause: 'expired' });
      else lapseApprovals(tx, proposal);
    });
  }
}

/** Ends the approvals that waited too long for the others, so that their members may approve again. */
export function lapseApprovals(tx: Tx, proposal: LoadedProposal): void {
  for (const approval of proposal.approvals.filter((one) => one.status === 'live' && !counts(one, tx.now))) {
    updateRow(tx, 'approvals', approval, { status: 'lapsed', endedAt: tx.now });
    const data = { approvalId: approval.id, memberId: approval.memberId };
    recordEvent(tx, { type: 'approval.lapsed', actor: theGate, proposalId: proposal.id, data });
  }
}
