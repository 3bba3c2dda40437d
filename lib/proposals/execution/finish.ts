import { type Actor, recordEvent, theGate } from '@/lib/audit/record-event';
import { limits } from '@/lib/base/limits';
import { select, updateRow } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import type { Settlement } from '../public-form';
import type { Ending } from './next-step';
import type { EffectHistory, Executing, Plan } from './run';

export type Word = { by: Actor; note: string; ticket: string | null };

/** Settles one effect. Any end but success leaves the rest unsent. `word` is given when a person settles it. */
export async function endEffect(
  tx: Tx,
  proposal: Executing,
  effect: EffectHistory,
  ending: Ending,
  word?: Word,
): Promise<void> {
  const { execution } = proposal;
  const { status, detail, how } = ending;
  const applied = status === 'succeeded';
  const settlement: Settlement | null =
    effect.status === 'unknown' && how
      ? { how, applied, by: word?.by.id ?? null, note: word?.note ?? null, at: tx.now.toISOString() }
      : null;

  updateRow(tx, 'effects', effect, { status, settlement });
  if (!applied) {
    await tx.db.effect.updateMany({
      where: { executionId: execution.id, status: 'queued' },
      data: { status: 'skipped' },
    });
  }
  // Not needing a person, it must be due. What comes next in this transaction says when, or settles it.
  const dueAt = execution.dueAt ?? tx.now;
  updateRow(tx, 'executions', execution, {
    needsHuman: false,
    dueAt,
    detail,
    settlement: settlement ?? execution.settlement,
  });
  recordEvent(tx, {
    type: 'effect.settled',
    actor: word?.by ?? theGate,
    proposalId: proposal.id,
    data: {
      effectId: effect.id,
      status,
      how: settlement?.how ?? null,
      note: word?.note ?? null,
      ticket: word?.ticket ?? null,
    },
  });
}

type Ended = { status: string; result: string | null };

/** Settles an execution whose effects have all ended. A caller that holds them all may pass them. */
export async function finishExecution(tx: Tx, proposal: Executing, plan: Plan, effects?: Ended[]): Promise<void> {
  const { execution, id: proposalId, workspaceId } = proposal;
  // Results that together pass the limit for one reply are left with their effects.
  effects ??= await select<Ended>(tx)`
    SELECT status, CASE WHEN sum(octet_length(result)) OVER () <= ${limits.replyBytes} THEN result END AS result
    FROM effects WHERE execution_id = ${execution.id} ORDER BY position`;
  const results = effects.filter((effect) => effect.status === 'succeeded').map(({ result }) => result);
  const applied = results.length;
  const stopped = effects.find((effect) => effect.status !== 'succeeded')?.status ?? null;
  const status = stopped === null ? 'succeeded' : applied > 0 ? 'partial' : stopped;
  const wantsVerdict = applied > 0 && proposal.decision.thresholds.acceptance;

  const acceptance = wantsVerdict ? (execution.acceptance ?? 'pending') : null;
  updateRow(tx, 'executions', execution, { status, needsHuman: false, dueAt: null, settledAt: tx.now, acceptance });

  const isList =
    applied > 0 && plan.operation.definition.request?.each && plan.operation.connection?.kind !== 'postgres';
  const result = isList ? `[${results.map(String).join(',')}]` : (results[0] ?? null);
  updateRow(
    tx,
    'proposal_bodies',
    { workspaceId, proposalId },
    { encryptedSecrets: null, ...(!proposal.runByAgent && { result }) },
  );

  // An agent's report or a person's word is not the gate's own knowledge, so it gives no budget back.
  const knownHarmless =
    applied === 0 && !proposal.runByAgent && (execution.settlement as Settlement | null)?.how !== 'person';
  if (proposal.counted === knownHarmless) updateRow(tx, 'proposals', proposal, { counted: !knownHarmless });

  const data = { executionId: execution.id, actionHash: proposal.actionHash, applied, acceptance };
  recordEvent(tx, { type: `execution.${status}`, actor: theGate, proposalId, data });
}
