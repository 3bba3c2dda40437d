import { type Actor, recordEvent, theGate } from '@/lib/audit/record-event';
import type { JsonObject } from '@/lib/base/json';
import type { Tx } from '@/lib/db/transaction';
import { type EndCause, endings, openStatuses } from './status';

export type Ending = {
  cause: EndCause;
  by?: Actor;
  /** A member's comment, or the gate's own account of the cause. */
  comment?: string | null;
  successorId?: string | null;
  successorDue?: boolean;
  /** Further facts for the event. */
  data?: JsonObject;
};

/** Ends an open proposal that the caller has locked. Its approvals, budget reservation and secrets end with it. */
export async function endProposal(tx: Tx, proposal: { id: string; actionHash: string }, ending: Ending): Promise<void> {
  const { cause, by = theGate, comment = null, successorId = null, successorDue = false } = ending;
  const proposalId = proposal.id;
  const status = endings[cause];
  const { count } = await tx.db.proposal.updateMany({
    where: { id: proposalId, status: { in: openStatuses } },
    data: {
      status,
      counted: false,
      endedAt: tx.now,
      endedCause: cause,
      endedComment: comment,
      endedBy: by.id,
      successorId,
      successorDue,
    },
  });
  if (count !== 1) throw new Error(`Proposal ${proposalId} is not open`);

  await tx.db.approval.updateMany({
    where: { proposalId, status: 'live' },
    data: { status: cause === 'expired' ? 'lapsed' : 'revoked', endedAt: tx.now },
  });
  // The job that resolves a successor still needs them, and erases them itself.
  if (!successorDue) await eraseSecrets(tx, proposalId);
  recordEvent(tx, {
    type: `proposal.${status}`,
    actor: by,
    proposalId,
    data: { actionHash: proposal.actionHash, cause, comment, successorId, ...ending.data },
  });
}

export async function eraseSecrets(tx: Tx, proposalId: string): Promise<void> {
  await tx.db.proposalBody.updateMany({
    where: { proposalId, encryptedSecrets: { not: null } },
    data: { encryptedSecrets: null },
  });
}
