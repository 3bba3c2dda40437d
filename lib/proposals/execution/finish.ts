import { type Actor, recordEvent, theGate } from '@/lib/audit/record-event';
import { limits } from '@/lib/base/limits';
import { Prisma } from '@/lib/db/generated/client';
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

  await tx.db.effect.updateMany({
    where: { id: effect.id },
    data: { status, settlement: settlement ?? Prisma.DbNull },
  });
  if (!applied)
    await tx.db.effect.updateMany({
      where: { executionId: execution.id, status: 'queued' },
      data: { status: 'skipped' },
    });
  if (settlement) await tx.db.execution.updateMany({ where: { id: execution.id }, data: { settlement } });
  // Whichever of noteProgress and finishExecution comes next writes these.
  Object.assign(execution, { needsHuman: false, detail, settlement: settlement ?? execution.settlement });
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

/** Settles an execution whose effects have all ended. */
export async function finishExecution(tx: Tx, proposal: Executing, plan: Plan): Promise<void> {
  const { execution, id: proposalId } = proposal;
  const [{ applied, stopped, results }] = await tx.db.$queryRaw<
    [{ applied: number; stopped: string | null; results: string | null }]
  >`
    SELECT count(*) FILTER (WHERE status = 'succeeded')::int AS applied,
      min(status) FILTER (WHERE status <> 'succeeded') AS stopped,
      CASE WHEN coalesce(sum(octet_length(result)), 0) <= ${limits.replyBytes}
        THEN string_agg(coalesce(result, 'null'), ',' ORDER BY position) FILTER (WHERE status = 'succeeded') END AS results
    FROM effects WHERE execution_id = ${execution.id}`;
  const status = stopped === null ? 'succeeded' : applied > 0 ? 'partial' : stopped;
  const wantsVerdict = applied > 0 && proposal.decision.thresholds.acceptance;

  const change = {
    status,
    needsHuman: false,
    detail: execution.detail,
    dueAt: null,
    settledAt: tx.now,
    acceptance: wantsVerdict ? (execution.acceptance ?? 'pending') : null,
  };
  await tx.db.execution.updateMany({ where: { id: execution.id }, data: change });
  Object.assign(execution, change);

  const isList = plan.operation.definition.request?.each && plan.body?.action.effects[0]?.kind !== 'postgres';
  const result = results && (isList ? `[${results}]` : results);
  await tx.db.proposalBody.updateMany({
    where: { proposalId },
    data: { encryptedSecrets: null, ...(!proposal.runByAgent && { result }) },
  });

  // An agent's report or a person's word is not the gate's own knowledge, so it gives no budget back.
  const knownHarmless =
    applied === 0 && !proposal.runByAgent && (execution.settlement as Settlement | null)?.how !== 'person';
  if (proposal.counted === knownHarmless)
    await tx.db.proposal.updateMany({ where: { id: proposalId }, data: { counted: !knownHarmless } });

  const data = { executionId: execution.id, actionHash: proposal.actionHash, applied, acceptance: change.acceptance };
  recordEvent(tx, { type: `execution.${status}`, actor: theGate, proposalId, data });
}
