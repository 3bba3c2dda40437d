import type { Tx } from '@/lib/db/transaction';
import { withParties } from '../load-proposal';
import { proceedLater } from './proceed';
import { type Executing, loadPlan, whyStop } from './run';

/**
 * Under the exclusive authority lock: blocks what is waiting to be sent and has lost its authority. Each claim checks
 * for itself, but a pause that was lifted before the worker next looked would otherwise have stopped nothing.
 */
export async function blockUnsent(tx: Tx): Promise<void> {
  const waiting = await tx.db.proposal.findMany({
    where: { runByAgent: false, execution: { status: { in: ['queued', 'running'] } } },
    include: withParties,
  });
  for (const proposal of waiting as Executing[]) {
    if (await whyStop(tx, proposal)) await proceedLater(tx, proposal, await loadPlan(tx, proposal));
  }
}
