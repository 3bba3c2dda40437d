import { recordEvent, theGate } from '@/lib/audit/record-event';
import { updateRow } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { advanceExecutionJob } from '../jobs';
import { endEffect, finishExecution } from './finish';
import { nextStep } from './next-step';
import { type EffectHistory, type Executing, type Plan, currentEffect, situationOf } from './run';

/** A step that needs the network, and so must be taken outside the transaction. */
export type Errand = { do: 'send' | 'check'; effect: EffectHistory };

/** Takes every step that needs no network, under the proposal's lock. Returns the one that does, if any is due. */
export async function proceed(
  tx: Tx,
  proposal: Executing,
  plan: Plan,
  current: EffectHistory | null,
  { asked = false } = {},
): Promise<Errand | null> {
  for (let effect = current; effect; asked = false) {
    const situation = await situationOf(tx, proposal, plan, effect);
    const step = nextStep(asked ? { ...situation, person: 'asked' } : situation);
    switch (step.do) {
      case 'send':
      case 'check':
        return { do: step.do, effect };
      case 'wait':
        noteProgress(tx, proposal, effect, { dueAt: step.until });
        return null;
      case 'call-person':
        noteProgress(tx, proposal, effect, { dueAt: null, callPerson: step.detail });
        return null;
      case 'abandon':
        abandonAttempt(tx, proposal, effect);
        break;
      case 'end':
        await endEffect(tx, proposal, effect, step);
        if (plan.body?.action.effects.length === 1)
          return finishExecution(tx, proposal, plan, [effect]).then(() => null);
        effect = await currentEffect(tx, proposal.id);
    }
  }
  await finishExecution(tx, proposal, plan);
  return null;
}

/** As `proceed`, for a caller that is not the worker: a step that needs the network is left to a job. */
export async function proceedLater(tx: Tx, proposal: Executing, plan: Plan): Promise<void> {
  const errand = await proceed(tx, proposal, plan, await currentEffect(tx, proposal.id));
  if (!errand) return;
  noteProgress(tx, proposal, errand.effect, { dueAt: tx.now });
  enqueue(tx, advanceExecutionJob, { proposalId: proposal.id });
}

export type Progress = { dueAt: Date | null; callPerson?: string };

/** Brings an unsettled effect's status, and its execution's, into line with its attempts. */
export function noteProgress(
  tx: Tx,
  proposal: Executing,
  effect: EffectHistory,
  { dueAt, callPerson }: Progress,
): void {
  const { execution, id: proposalId } = proposal;
  const outcomes = effect.attempts.map(({ outcome }) => outcome);
  const needsHuman = execution.needsHuman || callPerson !== undefined;
  const unknown = needsHuman || outcomes.includes('unknown');
  const underWay = outcomes.includes(null) || outcomes.includes('accepted');
  const effectStatus = unknown ? 'unknown' : underWay ? 'running' : 'queued';
  if (effectStatus !== effect.status) updateRow(tx, 'effects', effect, { status: effectStatus });

  const started = effect.position > 0 || outcomes.length > 0;
  const status = unknown ? 'unknown' : started ? 'running' : 'queued';
  const data = { executionId: execution.id, effectId: effect.id };
  if (status !== execution.status) recordEvent(tx, { type: `execution.${status}`, actor: theGate, proposalId, data });
  if (needsHuman && !execution.needsHuman)
    recordEvent(tx, { type: 'execution.needs_human', actor: theGate, proposalId, data });

  updateRow(tx, 'executions', execution, {
    status,
    needsHuman,
    dueAt,
    detail: callPerson ?? (needsHuman ? execution.detail : null),
    startedAt: execution.startedAt ?? (started ? tx.now : null),
    unknownAt: execution.unknownAt ?? (unknown ? tx.now : null),
    settledAt: null,
  });
}

function abandonAttempt(tx: Tx, proposal: Executing, { id: effectId, attempts }: EffectHistory): void {
  const detail = proposal.runByAgent
    ? 'The agent did not report an outcome in time.'
    : 'The worker stopped after claiming this attempt and before recording its result.';
  updateRow(tx, 'attempts', attempts.at(-1)!, { outcome: 'unknown', detail, finishedAt: tx.now });
  const data = { effectId, attempt: attempts.length, outcome: 'unknown' };
  recordEvent(tx, { type: 'attempt.abandoned', actor: theGate, proposalId: proposal.id, data });
}
