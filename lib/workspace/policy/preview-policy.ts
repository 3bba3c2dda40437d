import { requireMember } from '@/lib/access/require-member';
import type { MemberRef } from '@/lib/access/standing';
import { digest } from '@/lib/base/canonical';
import { type Tx, rehearse } from '@/lib/db/transaction';
import { type PolicyChange, policyChanges } from '@/lib/policy/changes';
import type { Decision } from '@/lib/policy/decision';
import { loadPolicy, savePolicy } from '@/lib/policy/versions';
import { approverWarnings } from '@/lib/proposals/review/approver-warnings';
import { type Kept, type Revoked, revokeAffected } from '@/lib/proposals/revoke-affected';
import { type Source, loadCandidate, requireInForce } from './candidate';

export type Successor = { tier: string; approvalsRequired: number; denial: string | null };

export type Preview = {
  replaces: number;
  seen: string;
  changes: PolicyChange[];
  warnings: string[];
  kept: Kept[];
  /** Each with what its successor would need, or why that would be denied at once. */
  revoked: (Revoked & { successor: Successor | null })[];
};

/** Publishes as `publishPolicy` would, looks at the result, and rolls it all back. */
export function previewPolicy(member: MemberRef, source: Source): Promise<Preview> {
  return rehearse(member.workspaceId, 'exclusive', async (tx) => {
    await requireMember(tx, member, ['admin']);
    const { baseVersion, policy } = await loadCandidate(tx, member, source);
    requireInForce(tx, baseVersion);
    const changes = policyChanges((await loadPolicy(tx)).policy, policy);

    const admin = { kind: 'member', id: member.memberId } as const;
    await savePolicy(tx, policy, admin);
    const { kept, revoked } = await revokeAffected(tx, admin);
    const warnings = await approverWarnings(tx);
    return {
      replaces: baseVersion,
      seen: digest(policy),
      changes,
      warnings,
      kept,
      revoked: await withSuccessors(tx, revoked),
    };
  });
}

async function withSuccessors(tx: Tx, revoked: Revoked[]): Promise<Preview['revoked']> {
  const rows = await tx.db.proposal.findMany({
    where: { id: { in: revoked.flatMap(({ successorId }) => successorId ?? []) } },
    select: { id: true, decision: true, endedComment: true },
  });
  const successors = new Map<string | null, Successor>();
  for (const { id, decision, endedComment } of rows) {
    const { tier, approvalsRequired } = decision as Decision;
    successors.set(id, { tier, approvalsRequired, denial: endedComment });
  }
  return revoked.map((proposal) => ({ ...proposal, successor: successors.get(proposal.successorId) ?? null }));
}
