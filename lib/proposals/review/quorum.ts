import { after } from '@/lib/base/duration';
import type { Decision, Thresholds } from '@/lib/policy/decision';
import { counts } from '../status';

type Consent = { memberId: string; actionHash: string; status: string; expiresAt: Date };

export type ApprovalWindow = { approvedAt: Date; notBefore: Date; expiresAt: Date };

/** The distinct members whose consent to this very digest stands now. */
export function approversOf(
  { approvals, actionHash }: { approvals: Consent[]; actionHash: string },
  now: Date,
): string[] {
  const standing = approvals.filter((approval) => counts(approval, now) && approval.actionHash === actionHash);
  return [...new Set(standing.map(({ memberId }) => memberId))];
}

export function isQuorum(approvers: string[], { approvalsRequired }: Decision): boolean {
  return new Set(approvers).size >= approvalsRequired;
}

/** When a proposal may run, counted from its last approval. */
export function approvalWindow({ delay, validFor }: Thresholds, approvedAt: Date): ApprovalWindow {
  const notBefore = after(approvedAt, delay);
  return { approvedAt, notBefore, expiresAt: after(notBefore, validFor) };
}

/** Only one-click tiers: anything stronger asks for attention to one action at a time. */
export function mayBeApprovedTogether({ approvalsRequired, thresholds }: Decision): boolean {
  return thresholds.confirm === 'click' && approvalsRequired === 1;
}
