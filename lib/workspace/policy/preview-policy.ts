import { requireMember } from '@/lib/access/require-member';
import type { MemberRef } from '@/lib/access/standing';
import { digest } from '@/lib/base/canonical';
import { type Tx, rehearse } from '@/lib/db/transaction';
import { type PolicyChange, policyChanges } from '@/lib/policy/changes';
import { loadPolicy, savePolicy } from '@/lib/policy/versions';
import { approverWarnings } from '@/lib/proposals/review/approver-warnings';
import { type Kept, type Revoked, revokeAffected } from '@/lib/proposals/revoke-affected';
import { type Source, loadCandidate, requireInForce } from './candidate';

export type Preview = {
  replaces: number;
  seen: string;
  changes: PolicyChange[];
  warnings: string[];
  kept: Kept[];
  /** `denial` is set where the successor would be denied at once. */
  revoked: (Revoked & { denial: string | null })[];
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
      revoked: await withDenials(tx, revoked),
    };
  });
}

async function withDenials(tx: Tx, revoked: Revoked[]): Promise<Preview['revoked']> {
  const denied = await tx.db.proposal.findMany({
    where: { id: { in: revoked.flatMap(({ successorId }) => successorId ?? []) }, status: 'denied' },
    select: { id: true, endedComment: true },
  });
  const denials = new Map<string | null, string | null>(denied.map(({ id, endedComment }) => [id, endedComment]));
  return revoked.map((proposal) => ({ ...proposal, denial: denials.get(proposal.successorId) ?? null }));
}
