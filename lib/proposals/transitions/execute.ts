import { type Actor, theGate } from '@/lib/audit/record-event';
import { canonicalJson } from '@/lib/base/canonical';
import { after } from '@/lib/base/duration';
import { GateError, isGateError } from '@/lib/base/errors';
import { asksTarget } from '@/lib/operations/resolve/resolve-action';
import { lostAuthority, whyHeld } from '../authority';
import type { Permit } from '../execution/permit';
import { type Candidate, hashAtOnce } from '../intake/draft';
import { approversOf, isQuorum } from '../review/quorum';
import { refusalByStatus, statusAt } from '../status';
import { type Operations, eachOf } from '../steps';
import { requireTimeToStart } from './backlog';
import { consume } from './consume';
import { endProposal } from './end';
import { findHolder, lastWritesOf, writeKeys } from './last-writes';
import type { Blocked, Resolve } from './next';
import { refuseIfUnknown } from './repeats';
import { runExecution } from './run';
import { type Body, type Executing, type ProposalState, type State, requireProposal, update } from './state';
import { regenerate } from './successors';
import { findAhead } from './turns';

/** How long other instances leave an approved proposal alone once one has tried it. */
const RETRY_MS = 2000;

/** What the agent believes it is executing. `prepared` says that the arguments have their defaults and digests. */
export type Belief = { actionHash: string; arguments?: unknown; prepared?: boolean };

export type Execute = {
  proposalId: string;
  actor: Actor;
  belief?: Belief;
  /** The proposal was made in this transaction, from these very operations. Only a look-up could now give another action. */
  isNew?: boolean;
  /** Set once the action has been resolved again: as it was when that began. Neither of the next two means no change. */
  lastWrites?: string;
  candidate?: Candidate;
  unresolved?: GateError;
};

export type Executed =
  { do: 'nothing'; permit: Permit | null } | { do: 'prepare'; operation: Operations } | Resolve | Blocked;

/** Checks everything again and consumes, or says what must happen first. Returns a refusal that has revoked the proposal. */
export function execute(state: State, command: Execute): Executed | GateError {
  const { proposalId, actor, belief } = command;
  const proposal = requireProposal(state, proposalId, actor.id);
  const { agentId, actionHash, resolvedWith: operation, expiresAt, undoes } = proposal;
  requireApproved(state, proposal);
  const lost = lostAuthority(proposal, state.now);
  if (lost) {
    endProposal(state, proposal, { cause: lost.cause, comment: lost.reason });
    return refusalByStatus(proposal, state.now);
  }
  if (belief && !belief.prepared && !hasSameArguments(proposal, belief)) return { do: 'prepare', operation };
  const mismatch = findMismatch(state, proposal, belief);
  if (mismatch) {
    endProposal(state, proposal, { cause: 'action_mismatch', comment: mismatch });
    return new GateError('action_mismatch', `${mismatch} The approval is revoked; propose again.`, { proposalId });
  }
  requirePastDelay(state, proposal);
  refuseIfUnknown(state, proposal);
  if (belief && command.lastWrites === undefined && !proposal.executeOnApproval) {
    requireTimeToStart(state, agentId, operation, proposal.decision.thresholds.validFor);
  }

  const aheadId = findAhead(state, proposal);
  if (aheadId) return { do: 'wait-for-write', proposalId, agentId, key: proposalId, holderId: aheadId };
  const body = proposal.body!;
  const keys = writeKeys(proposal);
  const holder = findHolder(state, keys);
  if (holder) return { do: 'wait-for-write', proposalId, agentId, ...holder };
  const lastWrites = lastWritesOf(state, keys);
  if (command.lastWrites !== lastWrites) {
    const cannotDiffer = command.isNew && !eachOf(operation).some(asksTarget);
    if (undoes || !(cannotDiffer || hashAtOnce(operation, body, proposal) === actionHash)) {
      const times = { deadline: expiresAt, withinMs: expiresAt.getTime() - state.now.getTime() };
      return { do: 'resolve', proposalId, agentId, actionHash, body, operation, undoes, lastWrites, ...times };
    }
  } else if (isGateError(command.unresolved, 'target_unavailable', 'unavailable', 'rate_limited')) {
    const { code, message, extras } = command.unresolved;
    const detail = `${message} The approval is still usable.`;
    throw new GateError(code === 'rate_limited' ? code : 'target_unavailable', detail, { ...extras, proposalId });
  } else if (command.unresolved || command.candidate) {
    return regenerate(state, proposal, command.unresolved ?? command.candidate!);
  }
  return { do: 'nothing', permit: consume(state, proposal, keys, actor) };
}

/** The gate executes for an agent that asked it to. A proposal that is refused but stays approved falls due again. */
export function executeIfDue(state: State, proposal: ProposalState, { isNew = false } = {}): void {
  const isDue = statusAt(proposal, state.now) === 'approved' && (proposal.dueAt ?? proposal.notBefore!) <= state.now;
  if (!proposal.executeOnApproval || !isDue) return;
  const step = tryToExecute(state, { proposalId: proposal.id, actor: theGate, isNew });
  if (step?.do === 'resolve' || step?.do === 'wait-for-write') state.next.push(step);
  if (proposal.status === 'approved' && state.freeSlots) {
    update(state, 'proposals', proposal, { dueAt: after(state.now, RETRY_MS) });
  }
}

/** For where nobody waits to hear a refusal, which gives null. */
export function tryToExecute(state: State, command: Execute): Executed | null {
  try {
    const step = execute(state, command);
    return isGateError(step) ? null : step;
  } catch (error) {
    if (isGateError(error)) return null;
    throw error;
  }
}

/** The runner's command: do whatever is due for this proposal. With `hasSlot`, the runner holds a slot for one call. */
export function takeUp(
  state: State,
  { proposalId, hasSlot }: { proposalId: string; hasSlot?: boolean; body?: Body },
): void {
  const proposal = requireProposal(state, proposalId);
  const { execution } = proposal;
  if (!execution) return executeIfDue(state, proposal);
  // An execution that needs a person is due only when one has asked for another check.
  if (execution.dueAt && execution.dueAt <= state.now) {
    runExecution(state, proposal as Executing, { asked: execution.needsHuman, hasSlot });
  }
}

function requireApproved(state: State, proposal: ProposalState): void {
  const status = statusAt(proposal, state.now);
  const paused = whyHeld(state.workspace, proposal);
  if (paused && (status === 'approved' || status === 'pending')) {
    throw new GateError('paused', `${paused} Nothing is executed until it is resumed.`, { proposalId: proposal.id });
  }
  if (status !== 'approved') throw refusalByStatus(proposal, state.now);
}

function requirePastDelay(state: State, { id: proposalId, notBefore }: ProposalState): void {
  const earlyMs = notBefore!.getTime() - state.now.getTime();
  if (earlyMs <= 0) return;
  const detail = `This proposal is in its delay until ${notBefore!.toISOString()}. Wait for it with ?wait=60.`;
  throw new GateError('too_early', detail, { proposalId, retryAfterSeconds: Math.ceil(earlyMs / 1000) });
}

/** Arguments as the agent sent them can match only where there is no secret, since the action holds its digest. */
function hasSameArguments({ body }: ProposalState, belief: Belief): boolean {
  if (belief.arguments === undefined) return true;
  if (!body || (body.secrets && !belief.prepared)) return false;
  return canonicalJson(belief.arguments) === canonicalJson(body.action.arguments);
}

function findMismatch(state: State, proposal: ProposalState, belief: Belief | undefined): string | null {
  if (!proposal.body) return 'The stored action is not the one that was hashed.';
  if (!isQuorum(approversOf(proposal, state.now), proposal.decision))
    return 'The approvals are not for the stored action.';
  if (!belief) return null;
  if (belief.actionHash !== proposal.actionHash) return 'The agent named another actionHash than the one approved.';
  return !belief.prepared || hasSameArguments(proposal, belief)
    ? null
    : 'The agent gave other arguments than the ones approved.';
}
