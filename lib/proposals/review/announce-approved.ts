import { type Actor, recordEvent } from '@/lib/audit/record-event';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { localWorker } from '../execution/local-worker';
import { executeApprovedJob } from '../jobs';
import type { ApprovalWindow } from './quorum';

type Approved = { id: string; actionHash: string; executeOnApproval: boolean };

/** Records that a proposal has all that it needs, whether from people or from policy alone. */
export function announceApproved(
  tx: Tx,
  proposal: Approved,
  { notBefore, expiresAt }: ApprovalWindow,
  actor: Actor,
): void {
  const { id: proposalId, actionHash } = proposal;
  const data = { actionHash, notBefore: notBefore.toISOString(), expiresAt: expiresAt.toISOString() };
  recordEvent(tx, { type: 'proposal.approved', actor, proposalId, data });
}

/** Hands an approved proposal to a worker, if its agent asked the gate to execute it. */
export function executeWhenDue(
  tx: Tx,
  { id: proposalId, executeOnApproval }: Approved,
  { notBefore }: ApprovalWindow,
): void {
  if (!executeOnApproval) return;
  const worker = notBefore <= tx.now && localWorker();
  if (worker) tx.afterCommit(() => worker.execute(tx.workspace.id, proposalId));
  else enqueue(tx, executeApprovedJob, { proposalId }, notBefore);
}
