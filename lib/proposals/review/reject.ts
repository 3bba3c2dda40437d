import type { MemberRef } from '@/lib/access/standing';
import { GateError } from '@/lib/base/errors';
import { endProposal } from '../end-proposal';
import { type Remark, type Shown, deciding, openForReview } from './open-for-review';

export type Rejection = Shown & Remark & { askForChanges?: boolean };

/** One rejection ends a proposal, at any time until it is consumed. The agent receives the comment. */
export function reject(ref: MemberRef, rejection: Rejection): Promise<void> {
  const { proposalId, comment, ticket, askForChanges = false } = rejection;
  return deciding(ref, 'reject', proposalId, async (tx) => {
    const { member, proposal } = await openForReview(tx, ref, rejection);
    if (askForChanges && !comment?.trim())
      throw new GateError('invalid_request', 'Say in the comment what should change.');
    await endProposal(tx, proposal, {
      cause: 'rejected',
      by: { kind: 'member', id: member.id },
      comment: comment || null,
      data: { askForChanges, ticket: ticket || null, support: !!member.supportUntil },
    });
  });
}
