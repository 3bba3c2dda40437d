import type { MemberRef } from '@/lib/access/standing';
import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import { GateError } from '@/lib/base/errors';
import { counts } from '../status';
import { type Remark, type Shown, deciding, openForReview } from './open-for-review';

/** A member takes back their own approval. The proposal is pending again, and they may approve it again. */
export function withdraw(ref: MemberRef, withdrawal: Shown & Remark): Promise<void> {
  const { proposalId, comment, ticket } = withdrawal;
  return deciding(ref, 'withdraw', proposalId, async (tx) => {
    const { member, proposal } = await openForReview(tx, ref, withdrawal);
    const standing = proposal.approvals.filter((approval) => counts(approval, tx.now));
    const own = standing.find(({ memberId }) => memberId === member.id);
    if (!own) throw new GateError('conflict', 'You have no approval on this proposal to withdraw.');

    const actor: Actor = { kind: 'member', id: member.id };
    await tx.db.approval.update({ where: { id: own.id }, data: { status: 'withdrawn', endedAt: tx.now } });
    const data = { approvalId: own.id, comment: comment || null, ticket: ticket || null };
    recordEvent(tx, { type: 'approval.withdrawn', actor, proposalId, data });
    if (proposal.status !== 'approved') return;

    await tx.db.proposal.update({
      where: { id: proposalId },
      data: { status: 'pending', approvedAt: null, notBefore: null, expiresAt: proposal.reviewBy },
    });
    // The others go back to waiting for a quorum, from when each was given.
    for (const { id, approvedAt } of standing.filter((approval) => approval !== own)) {
      await tx.db.approval.update({
        where: { id },
        data: { expiresAt: after(approvedAt, proposal.decision.thresholds.quorumWithin) },
      });
    }
    recordEvent(tx, { type: 'proposal.pending', actor, proposalId, data: { actionHash: proposal.actionHash } });
  });
}
