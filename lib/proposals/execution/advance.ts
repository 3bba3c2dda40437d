import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/base/log';
import { type Tx, inWorkspaceEagerly } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { advanceExecutionJob } from '../jobs';
import { type Claimed, type Recorder, claim, perform } from './errands';
import { type InTurn, atOnce, localWorker } from './local-worker';
import { noteProgress, proceed } from './proceed';
import { type EffectHistory, type Executing, type Plan, loadEffect, loadPlan, lockExecuting } from './run';

const RECORD_TRIES = 30;

/**
 * Carries an execution forward until it settles or has to wait: record the intent, commit, call, record the result.
 * Any number of workers may call this at once, because every step is decided from the record under its lock.
 */
export async function advanceExecution(
  workspaceId: string,
  proposalId: string,
  inTurn: InTurn = atOnce,
  stopping?: AbortSignal,
): Promise<void> {
  const claimed = await inTurn(() => inWorkspaceEagerly(workspaceId, 'shared', (tx) => claimIfDue(tx, proposalId)));
  await carryOn(claimed, stopping);
}

async function claimIfDue(tx: Tx, proposalId: string): Promise<Claimed | null> {
  const { proposal, effect } = await lockExecuting(tx, proposalId);
  const { dueAt, needsHuman } = proposal.execution;
  if (dueAt === null || dueAt > tx.now) return null;
  const plan = await loadPlan(tx, proposal);
  const errand = await proceed(tx, proposal, plan, effect, { asked: needsHuman });
  return errand && claim(tx, proposal, plan, errand);
}

/** In the transaction that consumes: claims the first attempt for this process's worker, or queues a job for another's. */
export async function startSending(tx: Tx, proposal: Executing, plan: Plan, first: EffectHistory): Promise<void> {
  const worker = localWorker();
  if (!worker) return enqueue(tx, advanceExecutionJob, { proposalId: proposal.id });
  const errand = await proceed(tx, proposal, plan, first);
  const claimed = errand && claim(tx, proposal, plan, errand);
  tx.afterCommit(() => worker.carry(proposal.id, (stopping) => carryOn(claimed, stopping)));
}

async function carryOn(first: Claimed | null, stopping: AbortSignal | undefined): Promise<void> {
  for (let claimed = first; claimed;) {
    const done = claimed;
    const record = await perform(done);
    claimed = await persistently(() =>
      inWorkspaceEagerly(done.effect.workspaceId, 'shared', (tx) => recordAndProceed(tx, done, record, stopping)),
    );
  }
}

async function recordAndProceed(
  tx: Tx,
  done: Claimed,
  record: Recorder,
  stopping: AbortSignal | undefined,
): Promise<Claimed | null> {
  const { proposalId, plan } = done;
  const { proposal, effect: current } = await lockExecuting(tx, proposalId);
  const effect = current?.id === done.effect.id ? current : await loadEffect(tx, done.effect.id);
  if (!record(tx, proposal, effect) || effect !== current) return null;

  const errand = await proceed(tx, proposal, plan, effect);
  if (!errand) return null;
  if (!stopping?.aborted) return claim(tx, proposal, plan, errand);
  noteProgress(tx, proposal, errand.effect, { dueAt: tx.now });
  return null;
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
