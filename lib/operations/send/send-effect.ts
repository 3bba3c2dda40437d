import type { Json } from '@/lib/base/json';
import { log } from '@/lib/base/log';
import type { Delivery, Outcome, Progress } from '@/lib/connectors/connector';
import { connectors } from '@/lib/connectors/connectors';
import { TOO_LATE } from '@/lib/connectors/failure';
import { openTarget } from '../connections/connection';
import { sessionCheck } from '../connections/upstream-sessions';
import { maskReply, storableReply } from '../replies';
import { startClock } from './attempt-clock';
import { type EffectRef, effectScope } from './effect-scope';
import { type Mask, maskFor, storable } from '../secrets/mask';
import { readOutcome, readReceipt } from './read-reply';
import { fillSlots } from '../secrets/slots';

export type Sent = {
  outcome: Outcome;
  /** In the gate's words, because agents read it. */
  detail: string;
  /** Masked. For people, and for `reconcile`. */
  reply: Json | null;
  result: Json | null;
  receipt: Json | null;
  /** Only with `not_sent`. */
  rateLimited?: true;
  retryAfterMs?: number;
};

export type Attempt = EffectRef & {
  /** `performance.now()` times: nothing is written past the first, and the call returns by the second. */
  sendBy: number;
  deadline: number;
  mark: (marker: string) => Promise<void>;
  /** Whether the claim committed. Nothing is sent before it has. */
  claimed: Promise<boolean>;
  /** Durably moves the deadline to this long from now, for a target that reports progress. */
  extend?: (ms: number) => Promise<void>;
  onProgress?: (progress: Progress) => void;
  isNew?: boolean;
};

/** Sends one stored effect, once, and says what is known of it. It never throws. */
export async function sendEffect(attempt: Attempt): Promise<Sent> {
  const { operation, action, position, secrets, effectId, sendBy, deadline, mark, extend, claimed } = attempt;
  const clock = startClock({ deadline, timeoutMs: operation.timeoutMs, extend });
  let handedOver = false;
  try {
    const [stored, { connection }] = [action.effects[position], operation];
    if (!connection || stored?.kind !== connection.kind) throw new Error('The effect is not for this connection');
    const target = await openTarget(connection, action.agentId);
    const effect = fillSlots(stored, effectId, secrets);
    const connector = connectors[target.kind];
    const requireClaim = async (): Promise<void> => {
      if (!(await claimed)) throw new Error('The claim did not commit');
    };
    if (!connector.connectsEarly) await requireClaim();
    if (performance.now() > sendBy) return unanswered('not_sent', TOO_LATE);

    const isRead = action.impact === 'read';
    const session = sessionCheck(connection, { agentId: action.agentId, effectId, isRead });
    const onProgress = ({ progress, total, message }: Progress): void => {
      clock.heardProgress();
      attempt.onProgress?.({ progress, total, message: message && maskFor(target, secrets)(message) });
    };
    handedOver = true;
    const sending = {
      effectId,
      sendBy,
      signal: clock.signal,
      mark,
      requireClaim,
      isRead,
      isNew: attempt.isNew,
      onProgress,
      admitSession: session.admit,
    };
    const delivery = await connector.send(target, effect, sending);
    const sent = await interpret(attempt, delivery, maskFor(target, secrets));
    return { ...sent, detail: sent.detail + (await session.remark()) };
  } catch (error) {
    // Once a connector has had the effect, an error's message may quote a secret or the target.
    log.error({ effectId, cause: handedOver ? (error as Error).name : String(error) }, 'Sending an effect failed');
    return handedOver
      ? unanswered('unknown', "The target's reply could not be read")
      : unanswered('not_sent', 'The gate could not prepare the request');
  } finally {
    clock.stop();
  }
}

async function interpret(
  attempt: Attempt,
  { reply: raw, receipt, final, ...delivery }: Delivery,
  mask: Mask,
): Promise<Sent> {
  if (!raw) return { ...delivery, reply: null, result: null, receipt: null };
  const { response = {}, reconcile } = attempt.operation.definition;
  const reply = await storableReply(raw);
  const scope = { ...effectScope(attempt), reply, check: null };
  // A catch-all such as `refused: !reply.body.ok` is not meant for a rate limit.
  const read = final || delivery.rateLimited ? delivery.outcome : readOutcome(response, delivery.outcome, scope);
  // An operation that can ask its target finds out how far a tool got.
  const outcome = read === 'errored' && reconcile ? 'unknown' : read;

  const masked = await maskReply(reply, mask);
  const tookEffect = outcome === 'applied' || outcome === 'accepted';
  const shownScope = { ...scope, args: attempt.action.arguments, reply: masked };
  return {
    ...delivery,
    outcome,
    detail:
      outcome === delivery.outcome ? delivery.detail : `${delivery.detail}, which this operation reads as ${outcome}`,
    reply: masked,
    result: outcome === 'applied' || outcome === 'errored' ? (masked.body ?? null) : null,
    receipt: tookEffect ? readReceipt(response.receipt, shownScope, mask(storable(receipt ?? null))) : null,
  };
}

function unanswered(outcome: Outcome, detail: string): Sent {
  return { outcome, detail, reply: null, result: null, receipt: null };
}
