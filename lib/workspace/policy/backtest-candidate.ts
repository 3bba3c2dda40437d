import type { MemberRef } from '@/lib/access/standing';
import type { Backtest } from '@/lib/policy/backtest';
import { readAsAdmin } from '../change-authority';
import { type Source, loadCandidate } from './candidate';
import { requireSeen } from './drafts';
import { type BacktestOptions, runBacktest } from './run-backtest';

/** Backtests the very policy that the admin is reviewing. */
export async function backtestCandidate(
  member: MemberRef,
  { source, seen }: { source: Source; seen: string },
  options?: BacktestOptions,
): Promise<Backtest> {
  const { policy } = await readAsAdmin(member, (tx) => loadCandidate(tx, member, source));
  requireSeen(policy, seen, 'Your draft');
  return runBacktest(member.workspaceId, policy, options);
}
