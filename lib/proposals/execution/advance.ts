import { setTimeout as sleep } from 'node:timers/promises';
import { recordEvent, theGate } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import { newId } from '@/lib/base/ids';
import type { Json } from '@/lib/base/json';
import { log } from '@/lib/base/log';
import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { type Checked, checkEffect } from '@/lib/operations/check-effect';
import { sendEffect } from '@/lib/operations/send-effect';
import { lockProposal } from '../load-proposal';
import { absenceIsProofFrom } from './next-step';
import { type Errand, noteProgress, proceed } from './proceed';
import { type AttemptKey, asText, recordAttempt } from './record-attempt';
import { type Executing, type Plan, loadPlan, requireExecuting } from './run';

/** How long a worker has from claiming an attempt to writing its first byte. */
const SEND_WITHIN_MS = 3000;
const RECORD_TRIES = 30;

/** `startedAt` is on the database's clock; `localStart` is this process's, read no later than it. */
type Claimed = Errand & { startedAt: Date; localStart: number };

/** Writes what an errand found, and says whether to proceed. */
type Recorder = (tx: Tx, proposal: Executing) => Promise<boolean>;

/**
 * Carries an execution forward until it settles or has to wait: record the intent, commit, call, record the result.
 * Any number of workers may call this at once, because every step is decided from the record under its lock.
 */
export async function advanceExecution(workspaceId: string, proposalId: string, stopping?: AbortSignal): Promise<void> {
  let plan: Plan | undefined;
  const step = (record?: Recorder): Promise<Claimed | null> =>
    inWorkspace(workspaceId, 'shared', async (tx) => {
      const localStart = performance.now();
      const proposal = requireExecuting(tx, await lockProposal(tx, proposalId));
      const { dueAt, needsHuman } = proposal.execution;
      if (!record && (dueAt === null || dueAt > tx.now)) return null;
      plan ??= await loadPlan(tx, proposal);
      if (record && !(await record(tx, proposal))) return null;

      const errand = await proceed(tx, proposal, plan, { asked: !record && needsHuman });
      if (!errand) return null;
      if (stopping?.aborted) return noteProgress(tx, proposal, errand.effect, { dueAt: tx.now }).then(() => null);
      await claim(tx, proposal, plan, errand);
      return { ...errand, startedAt: tx.now, localStart };
    });

  for (let claimed = await step(); claimed;) {
    const record = claimed.do === 'send' ? await send(workspaceId, plan!, claimed) : await check(plan!, claimed);
    claimed = await persistently(() => step(record));
  }
}

async function claim(tx: Tx, proposal: Executing, { operation }: Plan, { do: errand, effect }: Errand): Promise<void> {
  const sendBy = after(tx.now, SEND_WITHIN_MS);
  const deadline = after(sendBy, operation.timeoutMs);
  if (errand === 'send') {
    const number = effect.attempts.length + 1;
    // The primary key is the compare-and-set: only one claim can take this number.
    const data = { workspaceId: tx.workspace.id, effectId: effect.id, number, startedAt: tx.now, sendBy, deadline };
    effect.attempts.push(await tx.db.attempt.create({ data }));
    recordEvent(tx, {
      type: 'attempt.claimed',
      actor: theGate,
      proposalId: proposal.id,
      data: { effectId: effect.id, attempt: number },
    });
  }
  await noteProgress(tx, proposal, effect, { dueAt: deadline });
}

function describe(
  { operation, body, secrets }: Plan,
  { effect }: Errand,
): Omit<Parameters<typeof checkEffect>[0], 'reply' | 'marker'> {
  const context = JSON.parse(body!.context ?? 'null') as Json;
  return { operation, action: body!.action, position: effect.position, context, secrets, effectId: effect.id };
}

async function send(workspaceId: string, plan: Plan, claimed: Claimed): Promise<Recorder> {
  const key: AttemptKey = { effectId: claimed.effect.id, number: claimed.effect.attempts.length };
  const sendBy = claimed.localStart + SEND_WITHIN_MS;
  const mark = (marker: string): Promise<void> =>
    inWorkspace(workspaceId, 'none', async (tx) => {
      const { count } = await tx.db.attempt.updateMany({ where: { ...key, outcome: null }, data: { marker } });
      if (count === 0) throw new Error('The attempt has been given up on');
    });
  const sent = await sendEffect({
    ...describe(plan, claimed),
    sendBy,
    deadline: sendBy + plan.operation.timeoutMs,
    mark,
  });
  return (tx, proposal) => recordAttempt(tx, proposal, plan, key, sent);
}

async function check(plan: Plan, claimed: Claimed): Promise<Recorder> {
  const { effect, startedAt: checkedAt } = claimed;
  const doubt = effect.attempts.findLast(({ outcome }) => outcome === 'unknown' || outcome === 'accepted')!;
  const reply = JSON.parse(doubt.reply ?? 'null') as Json;
  const checked: Checked = await checkEffect({ ...describe(plan, claimed), reply, marker: doubt.marker });
  const isProof = checked.certain || checkedAt >= absenceIsProofFrom(doubt, plan.recovery.check!.settleAfterMs);
  const verdict = checked.verdict === 'not_applied' && !isProof ? 'not_yet' : checked.verdict;

  return async (tx, proposal) => {
    const { id: effectId, workspaceId } = effect;
    await tx.db.check.createMany({
      data: {
        id: newId('chk'),
        workspaceId,
        effectId,
        checkedAt,
        verdict,
        detail: checked.detail,
        reply: asText(checked.reply),
      },
    });
    if (verdict === 'applied') {
      await tx.db.effect.updateMany({ where: { id: effectId }, data: { receipt: asText(checked.receipt) } });
    }
    recordEvent(tx, { type: 'effect.checked', actor: theGate, proposalId: proposal.id, data: { effectId, verdict } });
    return proposal.execution.settledAt === null;
  };
}

/** A result that cannot be written turns into an unknown effect, so it is worth outlasting a database restart. */
async function persistently<T>(write: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (error) {
      if (tries === RECORD_TRIES) throw error;
      log.warn({ err: error }, 'Could not record a result; trying again');
      await sleep(1000);
    }
  }
}
