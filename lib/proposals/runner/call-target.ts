import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Json, isJsonObject } from '@/lib/base/json';
import { writeIfLarge } from '@/lib/base/large-json';
import { log } from '@/lib/base/log';
import type { Progress } from '@/lib/connectors/connector';
import type { Slot } from '@/lib/connectors/pace';
import { checkEffect } from '@/lib/operations/definition/check-effect';
import type { EffectRef } from '@/lib/operations/send/effect-scope';
import { sendEffect } from '@/lib/operations/send/send-effect';
import { reportProgress } from '../call-progress';
import { submit } from '../store/submit';
import type { Call } from '../transitions/next';
import { attemptToCheck } from '../transitions/next-step';
import { SEND_WITHIN_MS } from '../transitions/run';

const RECORD_TRIES = 30;

/**
 * Makes a call if its claim commits, frees its slot, and records what came of it. `claimedBy` is this process's
 * clock, read no later than the database's was for the claim.
 */
export async function callTarget(
  workspaceId: string,
  call: Call,
  slot: Slot,
  committed: Promise<boolean>,
  claimedBy: number,
): Promise<void> {
  // The commit goes out first, and the call is made ready while it is under way.
  await yieldTurn();
  const { proposalId, operation, effect } = call;
  const { action, secrets, context, position } = call.step;
  const what: EffectRef = {
    operation,
    action,
    secrets,
    context: JSON.parse(context ?? 'null') as Json,
    position,
    effectId: effect.id,
  };
  let began = 0;
  const claimed = committed.finally(() => (began = performance.now()));
  const kind = `${call.do} ${operation.name}`;

  if (call.do === 'check') {
    if (!(await claimed)) return slot.release();
    const { reply, marker } = attemptToCheck(effect.attempts);
    const checked = await checkEffect({ ...what, reply: JSON.parse(reply ?? 'null') as Json, marker });
    slot.release({ ...checked, kind, ms: performance.now() - began, reached: checked.verdict !== 'undecided' });
    const found = { ...checked, reply: await withLargePartsWritten(checked.reply) };
    return persistently(() => submit(workspaceId, { kind: 'recordCheck', proposalId, call, checked: found }));
  }
  const sendBy = claimedBy + SEND_WITHIN_MS;
  const mark = (marker: string): Promise<void> => submit(workspaceId, { kind: 'mark', proposalId, call, marker });
  const extend = (ms: number): Promise<void> => submit(workspaceId, { kind: 'extend', proposalId, call, ms });
  // A call that reports progress is being worked on, not queued, so the pace times it to its first report. It also
  // gives up its slot then, unless the connection has a fixed number of them.
  const keepsSlot = operation.connection!.config.concurrency !== undefined;
  let answeredMs: number | undefined;
  const onProgress = (progress: Progress): void => {
    reportProgress(proposalId, progress);
    if (answeredMs !== undefined) return;
    answeredMs = performance.now() - began;
    if (!keepsSlot) slot.release({ kind, ms: answeredMs, reached: true });
  };
  const deadline = sendBy + operation.timeoutMs;
  const sent = await sendEffect({ ...what, sendBy, deadline, claimed, mark, extend, onProgress, isNew: call.isNew });
  if (!(await claimed)) return slot.release();
  const timing = { ...sent, kind, ms: answeredMs ?? performance.now() - began, reached: sent.outcome !== 'not_sent' };
  if (keepsSlot || answeredMs === undefined) slot.release(timing);
  answeredMs = timing.ms;
  const reply = await withLargePartsWritten(sent.reply);
  // A result is its reply's body, so it is not written twice.
  const said = { ...sent, reply, result: sent.result === null ? null : reply?.body };
  return persistently(() => submit(workspaceId, { kind: 'recordSend', proposalId, call, sent: said }));
}

/** A transition cannot pause, so megabytes become text before it runs. */
async function withLargePartsWritten(reply: Json): Promise<Record<string, unknown> | null> {
  if (!isJsonObject(reply)) return null;
  const written: Record<string, unknown> = {};
  for (const [name, part] of Object.entries(reply)) written[name] = await writeIfLarge(part);
  return written;
}

/** A result that cannot be written turns into an unknown effect, so it is worth outlasting a database restart. */
async function persistently(write: () => Promise<void>): Promise<void> {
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
