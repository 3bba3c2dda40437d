import type { MemberRef } from '@/lib/access/standing';
import { GateError, isGateError } from '@/lib/base/errors';
import { giveApproval } from './approve';
import { type Remark, type Shown, deciding, lockForMember } from './open-for-review';
import { mayBeApprovedTogether } from './quorum';

export const MOST_TOGETHER = 100;

/** Approves all of these or none, each against its own digest: the member agreed to their combined totals. */
export function approveTogether(
  ref: MemberRef,
  { proposals, ...remark }: Remark & { proposals: Shown[] },
): Promise<{ approved: number }> {
  return deciding(ref, 'approve', undefined, async (tx) => {
    if (proposals.length === 0 || proposals.length > MOST_TOGETHER) {
      throw new GateError('invalid_request', `Choose between 1 and ${MOST_TOGETHER} proposals.`);
    }
    let approved = 0;
    // In id order, so that two members approving overlapping sets cannot deadlock.
    for (const shown of proposals.toSorted((a, b) => (a.proposalId < b.proposalId ? -1 : 1))) {
      const consent = { ...remark, proposalId: shown.proposalId, actionHash: shown.actionHash };
      const review = await lockForMember(tx, ref, consent);
      if (!mayBeApprovedTogether(review.proposal.decision)) {
        throw new GateError('forbidden', 'One of these is in a stronger tier, and must be approved on its own page.');
      }
      const outcome = await giveApproval(tx, review, consent);
      if (isGateError(outcome)) throw outcome;
      if (!outcome.repeat) approved++;
    }
    return { approved };
  });
}
