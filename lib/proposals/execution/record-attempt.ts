import { type Actor, recordEvent, theGate } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import type { Json } from '@/lib/base/json';
import type { Tx } from '@/lib/db/transaction';
import type { Sent } from '@/lib/operations/send-effect';
import { unsettledStatuses } from '../status';
import { noteProgress } from './proceed';
import { type EffectHistory, type Executing, type Plan, loadEffect } from './run';

const LONGEST_RETRY_AFTER_MS = 300_000;

export type AttemptKey = { effectId: string; number: number };

export const asText = (value: Json): string | null => (value === null ? null : JSON.stringify(value));

/**
 * Writes down an attempt's result, even one that comes after the attempt was given up on.
 * Returns whether the execution should proceed from it.
 */
export async function recordAttempt(
  tx: Tx,
  proposal: Executing,
  plan: Plan,
  key: AttemptKey,
  sent: Sent,
  actor: Actor = theGate,
): Promise<boolean> {
  const { effectId, number } = key;
  const { outcome, detail, retryAfterMs } = sent;
  const retryAt = retryAfterMs === undefined ? null : after(tx.now, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
  const data = { outcome, detail, retryAt, reply: asText(sent.reply), finishedAt: tx.now };
  const inTime = (await tx.db.attempt.updateMany({ where: { ...key, outcome: null }, data })).count === 1;
  if (!inTime) {
    const late = await tx.db.attempt.updateMany({ where: { ...key, outcome: 'unknown' }, data });
    if (late.count === 0) return proposal.execution.settledAt === null && !proposal.execution.needsHuman;
  }
  if (outcome === 'applied' || outcome === 'accepted') {
    const kept = { receipt: asText(sent.receipt), result: outcome === 'applied' ? asText(sent.result) : null };
    await tx.db.effect.updateMany({ where: { id: effectId }, data: kept });
  }
  recordEvent(tx, {
    type: 'attempt.finished',
    actor,
    proposalId: proposal.id,
    data: { effectId, attempt: number, outcome, late: !inTime },
  });
  if (inTime) return true;

  const effect = await loadEffect(tx, effectId);
  if (unsettledStatuses.some((status) => status === effect.status)) return true;
  if (contradicts(effect, number, plan)) {
    const callPerson = `A late result (${outcome}) contradicts the record, which said ${effect.status}. Check the target.`;
    await noteProgress(tx, proposal, effect, { dueAt: null, callPerson });
  }
  return false;
}

/** Whether a settled effect's record is at odds with what one of its attempts has now turned out to be. */
function contradicts({ status, attempts }: EffectHistory, number: number, { recovery }: Plan): boolean {
  const reached = attempts.filter(
    ({ outcome }) => outcome === 'applied' || outcome === 'accepted' || outcome === 'unknown',
  );
  const { outcome } = attempts[number - 1]!;
  if (outcome === 'unknown') return false;
  if (outcome !== 'applied' && outcome !== 'accepted') return status === 'succeeded' && reached.length === 0;
  const sentAgain = recovery.keyKeptForMs === null && reached.some((other) => other.number > number);
  return status !== 'succeeded' || sentAgain;
}
