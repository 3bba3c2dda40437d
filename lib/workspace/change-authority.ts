import { requireMember } from '@/lib/access/require-member';
import type { MemberRef } from '@/lib/access/standing';
import type { Actor } from '@/lib/audit/record-event';
import { type Tx, inWorkspace, rehearse } from '@/lib/db/transaction';
import { revokeAffected } from '@/lib/proposals/revoke-affected';

/** The open proposals that a change revoked, and those it left standing. */
export type Affected = Awaited<ReturnType<typeof revokeAffected>>;

export type Changed<Result = void> = Affected & { result: Result };

export type Admin = Extract<Actor, { id: string }>;

/**
 * How an admin changes anything: alone in the workspace, as an admin at that moment, and in one transaction with the
 * revocations that follow. Once it has returned, nothing starts on the old authority. A dry run rolls all of it back.
 */
export function changeAuthority<Result>(
  member: MemberRef,
  work: (tx: Tx, admin: Admin) => Promise<Result>,
  { dryRun = false } = {},
): Promise<Changed<Result>> {
  return (dryRun ? rehearse : inWorkspace)(member.workspaceId, 'exclusive', async (tx) => {
    await requireMember(tx, member, ['admin']);
    const admin: Admin = { kind: 'member', id: member.memberId };
    const result = await work(tx, admin);
    return { result, ...(await revokeAffected(tx, admin)) };
  });
}

/** How a settings page reads. */
export function readAsAdmin<Result>(member: MemberRef, read: (tx: Tx) => Promise<Result>): Promise<Result> {
  return inWorkspace(member.workspaceId, 'none', async (tx) => {
    await requireMember(tx, member, ['admin']);
    return read(tx);
  });
}
