import { type ApprovalCeremony, issueChallenge } from '@/lib/access/passkeys/confirm';
import type { MemberRef } from '@/lib/access/standing';
import { GateError } from '@/lib/base/errors';
import { whyCannotApprove } from '../authority';
import { type Remark, type Shown, deciding, openForReview } from './open-for-review';

/** The first half of approving with a passkey. It refuses what `approve` would, before anyone touches their device. */
export function requestChallenge(ref: MemberRef, shown: Shown & Remark): Promise<ApprovalCeremony> {
  return deciding(ref, 'approve', shown.proposalId, async (tx) => {
    const { member, proposal } = await openForReview(tx, ref, shown);
    const ineligible = whyCannotApprove(member, proposal, tx.now);
    if (ineligible) throw new GateError('forbidden', ineligible);
    return issueChallenge(tx, member, proposal);
  });
}
