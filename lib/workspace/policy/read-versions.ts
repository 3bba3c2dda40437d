import type { MemberRef } from '@/lib/access/standing';
import type { Tx } from '@/lib/db/transaction';
import { type PolicyChange, policyChanges } from '@/lib/policy/changes';
import type { Policy } from '@/lib/policy/policy';
import { loadPolicy } from '@/lib/policy/versions';
import { type Author, withAuthors } from '../authors';
import { readAsAdmin } from '../change-authority';

const PAGE = 50;

export type VersionNote = { version: number; note: string | null; createdAt: Date; author: Author };

/** The newest page of versions, up to and including this one. */
export async function selectVersions(tx: Tx, upTo: number, take = PAGE): Promise<VersionNote[]> {
  const rows = await tx.db.policyVersion.findMany({
    where: { version: { lte: upTo } },
    select: { version: true, note: true, createdAt: true, authorId: true },
    orderBy: { version: 'desc' },
    take,
  });
  return withAuthors(tx, rows);
}

export function listPolicyVersions(
  member: MemberRef,
  upTo?: number,
): Promise<{ inForce: number; versions: VersionNote[] }> {
  return readAsAdmin(member, async (tx) => {
    const inForce = tx.workspace.policyVersion;
    return { inForce, versions: await selectVersions(tx, upTo ?? inForce) };
  });
}

export type ComparedVersion = VersionNote & { inForce: number; policy: Policy; changes: PolicyChange[] };

/** A version, and how it differs from any other. */
export function comparePolicyVersions(member: MemberRef, from: number, to: number): Promise<ComparedVersion> {
  return readAsAdmin(member, async (tx) => {
    const [before, { policy }] = [await loadPolicy(tx, from), await loadPolicy(tx, to)];
    const [note] = await selectVersions(tx, to, 1);
    return { ...note!, inForce: tx.workspace.policyVersion, policy, changes: policyChanges(before.policy, policy) };
  });
}
