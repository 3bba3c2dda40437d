import { type Actor, recordEvent } from '@/lib/audit/record-event';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { executeApprovedJob } from '../jobs';
import type { ApprovalWindow } from './quorum';

type Approved = { id: string; actionHash: string; executeOnApproval: boolean };

/** What follows when a proposal has all that it needs, whether from people or from policy alone. */
export function announceApproved(
  tx: Tx,
  proposal: Approved,
  { notBefore, expiresAt }: ApprovalWindow,
  actor: Actor,
): void {
  const { id: proposalId, actionHash } = proposal;
  const data = { actionHash, notBefore: notBefore.toISOString(), expiresAt: expiresAt.toISOString() };
  recordEvent(tx, { type: 'proposal.approved', actor, proposalId, data });
  if (proposal.executeOnApproval) enqueue(tx, executeApprovedJob, { proposalId }, notBefore);
}
