import { requireMember } from '@/lib/access/require-member';
import type { MemberRef } from '@/lib/access/standing';
import { inWorkspace } from '@/lib/db/transaction';

export type Overview = { paused: boolean; pending: number; needAttention: number };

/** What the console shows around every page of a workspace. */
export function loadOverview(member: MemberRef): Promise<Overview> {
  return inWorkspace(member.workspaceId, 'none', async (tx) => {
    await requireMember(tx, member);
    return {
      paused: tx.workspace.paused,
      pending: await tx.db.proposal.count({ where: { status: 'pending', reviewBy: { gt: tx.now } } }),
      needAttention: await tx.db.execution.count({ where: { OR: [{ needsHuman: true }, { acceptance: 'pending' }] } }),
    };
  });
}
