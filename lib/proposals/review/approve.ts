import { requireAssertion } from '@/lib/access/passkeys/confirm';
import type { MemberRef } from '@/lib/access/standing';
import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { digest } from '@/lib/base/canonical';
import { after } from '@/lib/base/duration';
import { GateError } from '@/lib/base/errors';
import { newId } from '@/lib/base/ids';
import type { JsonObject } from '@/lib/base/json';
import { insertRow, updateRow } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import { lostAuthority, whyCannotApprove } from '../authority';
import { endProposal } from '../end-proposal';
import { executeAtOnce, loadGrounds } from '../execution/execute';
import { lapseApprovals } from '../expire';
import { type LoadedBody, loadProposal } from '../load-proposal';
import { refusalByStatus } from '../status';
import { announceApproved, executeWhenDue } from './announce-approved';
import { isConfirmed, typedConfirmation } from './confirmation';
import {
  type Remark,
  type Shown,
  type UnderReview,
  deciding,
  lockForMember,
  requireOpenAsShown,
} from './open-for-review';
import { approvalWindow, approversOf, isQuorum } from './quorum';

export type Consent = Shown & Remark & { typed?: string; passkey?: unknown };

export type Approved = {
  /** How many more members must approve. */
  stillNeeded: number;
  /** True if this member's approval already stood, as after a double click. */
  repeat: boolean;
};

export function approve(ref: MemberRef, consent: Consent): Promise<Approved> {
  return deciding(ref, 'approve', consent.proposalId, async (tx) =>
    giveApproval(tx, await lockForMember(tx, ref, consent), consent),
  );
}

/** Returns a refusal, instead of throwing it, when it has revoked the proposal. */
export async function giveApproval(tx: Tx, review: UnderReview, consent: Consent): Promise<Approved | GateError> {
  const { member, proposal } = review;
  const { id: proposalId, actionHash, decision } = proposal;
  const earlier = approversOf(proposal, tx.now);
  const stillNeeded = Math.max(0, decision.approvalsRequired - earlier.length);
  if (earlier.includes(member.id) && consent.actionHash === actionHash) return { stillNeeded, repeat: true };

  requireOpenAsShown(tx, proposal, consent);
  if (proposal.status !== 'pending') throw refusalByStatus(proposal, tx.now);
  const ineligible = whyCannotApprove(member, proposal, tx.now);
  if (ineligible) throw new GateError('forbidden', ineligible);

  // Read before anything is written, so that approving and executing at once write each row once.
  const grounds = await loadGrounds(tx, proposal);
  const { body } = grounds;
  const lost = body
    ? lostAuthority(proposal, tx.now)
    : ({ cause: 'action_mismatch', reason: 'The stored action was altered.' } as const);
  if (lost) {
    await endProposal(tx, proposal, { cause: lost.cause, comment: lost.reason });
    return refusalByStatus(await loadProposal(tx, proposalId), tx.now);
  }
  const assertion = await requireConfirmation(tx, review, body!, consent);

  lapseApprovals(tx, proposal);
  const window = isQuorum([...earlier, member.id], decision) ? approvalWindow(decision.thresholds, tx.now) : null;
  const approvalId = newId('apr');
  const remark = { comment: consent.comment || null, ticket: consent.ticket || null };
  const approval = insertRow(tx, 'approvals', {
    id: approvalId,
    workspaceId: tx.workspace.id,
    proposalId,
    memberId: member.id,
    actionHash,
    status: 'live',
    ...remark,
    assertion,
    approvedAt: tx.now,
    expiresAt: after(tx.now, decision.thresholds.quorumWithin),
    endedAt: null,
  });
  proposal.approvals.push({ ...approval, member });
  const actor: Actor = { kind: 'member', id: member.id };
  const how = {
    confirm: decision.thresholds.confirm,
    assertion: assertion && digest(assertion),
    support: !!member.supportUntil,
  };
  recordEvent(tx, { type: 'approval.given', actor, proposalId, data: { approvalId, actionHash, ...remark, ...how } });

  if (window) {
    updateRow(tx, 'proposals', proposal, { status: 'approved', ...window });
    for (const live of proposal.approvals.filter(({ status }) => status === 'live')) {
      updateRow(tx, 'approvals', live, { expiresAt: window.expiresAt });
    }
    announceApproved(tx, proposal, window, actor);
    if (!(await executeAtOnce(tx, proposal, grounds))) executeWhenDue(tx, proposal, window);
  }
  return { stillNeeded: stillNeeded - 1, repeat: false };
}

/** Returns the passkey assertion to keep with the approval, if the tier asks for one. */
async function requireConfirmation(
  tx: Tx,
  { member, proposal }: UnderReview,
  { action }: LoadedBody,
  consent: Consent,
): Promise<JsonObject | null> {
  const { confirm } = proposal.decision.thresholds;
  if (confirm === 'passkey') return requireAssertion(tx, member, proposal, consent.passkey);
  const asked = typedConfirmation({ ...action, recipientCount: action.recipients.length });
  if (confirm === 'typed' && !isConfirmed(consent.typed, asked)) {
    throw new GateError('confirmation_failed', `Not approved. ${asked.label}.`);
  }
  return null;
}
