import type { Actor } from '@/lib/audit/record-event';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { lostAuthority } from './authority';
import { endProposal } from './end-proposal';
import { blockUnsent } from './execution/block-unsent';
import { type Successor, reissue } from './intake/reissue';
import { resolveSuccessorJob } from './jobs';
import { type LoadedProposal, withParties } from './load-proposal';
import { whereOpen } from './read-proposals';
import type { EndCause } from './status';
import { policyChangeFor } from './usage';

export type Kept = { id: string; summary: string };
export type Revoked = Kept & {
  cause: EndCause;
  reason: string;
  /** Whether a successor was made, or will be resolved by a job. */
  reissued: boolean;
  successorId: string | null;
  successor: Successor | null;
};

/**
 * The last step of every change of authority, under its exclusive lock, which stands in for each proposal's own.
 * It looks at what is open rather than at what changed, so no kind of change can be forgotten.
 */
export async function revokeAffected(tx: Tx, actor: Actor): Promise<{ revoked: Revoked[]; kept: Kept[] }> {
  const open = await tx.db.proposal.findMany({
    where: whereOpen(tx.now),
    include: withParties,
    orderBy: { id: 'asc' },
  });
  const revoked: Revoked[] = [];
  const kept: Kept[] = [];
  for (const proposal of open as LoadedProposal[]) {
    const { id, summary } = proposal;
    const revocation = await revokeIfAffected(tx, proposal, actor);
    if (revocation) revoked.push({ id, summary, ...revocation });
    else kept.push({ id, summary });
  }
  await blockUnsent(tx);
  return { revoked, kept };
}

async function revokeIfAffected(
  tx: Tx,
  proposal: LoadedProposal,
  by: Actor,
): Promise<Omit<Revoked, keyof Kept> | null> {
  const lost = lostAuthority(proposal, tx.now);
  if (lost) {
    // Resolving again takes look-ups, which cannot happen inside this transaction.
    const successorDue = lost.cause === 'operation_changed' && proposal.operation.status === 'active';
    await endProposal(tx, proposal, { cause: lost.cause, comment: lost.reason, by, successorDue });
    if (successorDue) enqueue(tx, resolveSuccessorJob, { proposalId: proposal.id });
    return { ...lost, reissued: successorDue, successorId: null, successor: null };
  }

  const reason = await policyChangeFor(tx, proposal);
  if (!reason) return null;
  const successor = await reissue(tx, proposal, { cause: 'policy_changed', comment: reason, by });
  return {
    cause: 'policy_changed',
    reason,
    reissued: successor !== null,
    successorId: successor?.id ?? null,
    successor,
  };
}
