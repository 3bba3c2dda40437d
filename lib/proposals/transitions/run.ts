import { theGate } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import { recovery } from '@/lib/operations/send/recovery';
import { lostAuthority, whyHeld } from '../authority';
import { isUnsettled, refusalByStatus } from '../status';
import { eachOf, effectsOfStep, locate, operationAt, stepBodiesOf } from '../steps';
import { endEffect, finishExecution } from './finish';
import { type Situation, nextStep } from './next-step';
import { addAttempt, noteProgress } from './progress';
import { type EffectState, type Executing, type ProposalState, type State, addEvent, update } from './state';
import { policyChange, usageIn } from './usage';

/** How long the runner has from claiming an attempt to writing its first byte. */
export const SEND_WITHIN_MS = 3000;

/** How long an execution stays unsettled for the look at what it left. */
export const LOOK_AFTER_MS = 5000;

/**
 * Takes every step of an execution that needs no network, and claims the call that comes next if a slot is free.
 * Any instance may do this at any time, because each step is decided from the record under its lock.
 */
export function runExecution(state: State, proposal: Executing, { asked = false, hasSlot = false } = {}): void {
  const wasUnderWay = currentEffect(proposal) !== undefined;
  for (let effect = currentEffect(proposal); effect; asked = false) {
    const situation = situationOf(state, proposal, effect);
    const step = nextStep(asked ? { ...situation, person: 'asked' } : situation);
    switch (step.do) {
      case 'send':
      case 'check':
        return claimOrQueue(state, proposal, effect, step.do, hasSlot);
      case 'wait':
        return noteProgress(state, proposal, effect, { dueAt: step.until });
      case 'call-person':
        return noteProgress(state, proposal, effect, { dueAt: null, callPerson: step.detail });
      case 'abandon':
        abandonAttempt(state, proposal, effect);
        break;
      case 'end': {
        const isLast = step.status !== 'succeeded' || proposal.effects.filter(isUnsettled).length === 1;
        // Finishing reads every effect.
        if (isLast && !proposal.hasAllEffects) return leaveDue(state, proposal, effect);
        endEffect(state, proposal, effect, step);
        effect = currentEffect(proposal);
      }
    }
  }
  if (!wasUnderWay || !state.freeSlots || !mayBeUndone(proposal)) return finishExecution(state, proposal);
  // It keeps its resources to itself until then, so what the gate sees is this execution's own work.
  update(state, 'executions', proposal.execution, { status: 'running', dueAt: after(state.now, LOOK_AFTER_MS) });
  state.next.push({ do: 'look-after', proposalId: proposal.id, agentId: proposal.agentId, proposal });
}

function mayBeUndone(proposal: Executing): boolean {
  const isApplied = (step: number): boolean =>
    effectsOfStep(proposal, proposal.effects, step).some(({ status }) => status === 'succeeded');
  const hasUndo = eachOf(proposal.resolvedWith).some(({ definition }, step) => definition.undo && isApplied(step));
  return hasUndo && !proposal.runByAgent && proposal.body !== null;
}

export function requireExecuting(state: State, proposal: ProposalState): Executing {
  if (!proposal.execution) throw refusalByStatus(proposal, state.now);
  return proposal as Executing;
}

/** Effects run in order, so the first that is unsettled holds the rest. */
export function currentEffect({ effects }: Executing): EffectState | undefined {
  return effects.find(isUnsettled);
}

/** Authority as it is now, checked before every send. */
export function whyStop(state: State, proposal: ProposalState): string | null {
  if (!proposal.body) return 'The stored action is not the one that was hashed.';
  return (
    whyHeld(state.workspace, proposal) ??
    lostAuthority(proposal, state.now)?.reason ??
    policyChange(state.policy, proposal, usageIn(state, proposal.id))
  );
}

export function situationOf(state: State, proposal: Executing, effect: EffectState): Situation {
  const { execution, runByAgent } = proposal;
  const resolvedWith = operationAt(proposal, effect.position);
  const { fingerprint, impact } = proposal.steps?.[locate(proposal, effect.position).step] ?? proposal;
  const { keyKeptForMs, check } = recovery(resolvedWith);
  // A changed connection may lead to another system, where absence would prove nothing.
  const sameTarget = proposal.body !== null && resolvedWith.fingerprint === fingerprint;
  return {
    now: state.now,
    attempts: effect.attempts,
    checks: effect.checks,
    recovery: { keyKeptForMs, check: sameTarget ? check : null },
    startBy: startByOf(proposal, effect),
    stop: whyStop(state, proposal),
    runByAgent,
    isRead: impact === 'read' && !runByAgent,
    person: execution.needsHuman ? 'called' : 'none',
  };
}

/** A later effect may wait any time for those before it, and then has as long as the first had to get through. */
function startByOf({ execution, decision }: Executing, { position, attempts }: EffectState): Date | null {
  if (position === 0) return execution.startBy;
  return attempts[0] ? after(attempts[0].startedAt, decision.thresholds.validFor) : null;
}

/** A claim records the intent. If nothing is heard by its deadline, any runner takes the execution up. */
function claimOrQueue(
  state: State,
  proposal: Executing,
  effect: EffectState,
  call: 'send' | 'check',
  hasSlot: boolean,
): void {
  const { id: proposalId, agentId } = proposal;
  const operation = operationAt(proposal, effect.position);
  const connection = operation.connection!;
  const claimed = state.next.filter((next) => 'claimedAt' in next && next.operation.connection!.id === connection.id);
  if (!hasSlot && (state.freeSlots?.(connection) ?? 0) <= claimed.length) {
    noteProgress(state, proposal, effect, { dueAt: dueNow(state, proposal) });
    const startBy = startByOf(proposal, effect);
    const msLeft = startBy ? startBy.getTime() - state.now.getTime() : 0;
    const withinMs = call === 'send' && msLeft > 0 ? msLeft : null;
    const deadline = startBy ?? proposal.execution.startBy;
    const body = effect.position > 0 ? proposal.body! : undefined;
    state.next.push({ do: 'queue', proposalId, agentId, connection, deadline, withinMs, body });
    return;
  }

  const sendBy = after(state.now, SEND_WITHIN_MS);
  const deadline = after(sendBy, operation.timeoutMs);
  if (call === 'send') {
    const { number } = addAttempt(state, effect, { sendBy, deadline });
    addEvent(state, 'attempt.claimed', theGate, proposal, { effectId: effect.id, attempt: number });
  }
  noteProgress(state, proposal, effect, { dueAt: deadline });
  const body = proposal.body!;
  const place = locate(proposal, effect.position);
  const step = { ...stepBodiesOf(body)[place.step]!, position: place.position };
  // Only a proposal of this batch has this very Date.
  const isNew = proposal.createdAt === state.now && proposal.predecessorId === null;
  state.next.push({ do: call, proposalId, agentId, body, step, operation, effect, claimedAt: state.now, isNew });
}

function leaveDue(state: State, proposal: Executing, effect: EffectState): void {
  noteProgress(state, proposal, effect, { dueAt: dueNow(state, proposal) });
  state.next.push({ do: 'take-up', proposalId: proposal.id, agentId: proposal.agentId });
}

/** Work that is due already keeps its time, which says how long it has waited. */
function dueNow({ now }: State, { execution: { dueAt } }: Executing): Date {
  return dueAt && dueAt < now ? dueAt : now;
}

function abandonAttempt(state: State, proposal: Executing, { id: effectId, attempts }: EffectState): void {
  const detail = proposal.runByAgent
    ? 'The agent did not report an outcome in time.'
    : 'The worker stopped after claiming this attempt and before recording its result.';
  // Nobody need find out how a read or a routine call ended.
  const isMinor = proposal.impact === 'read' || proposal.body?.action.labels.includes('routine');
  const outcome = proposal.runByAgent && isMinor ? 'started' : 'unknown';
  update(state, 'attempts', attempts.at(-1)!, { outcome, detail, finishedAt: state.now });
  addEvent(state, 'attempt.abandoned', theGate, proposal, { effectId, attempt: attempts.length, outcome });
}
