// The three ways in which the gate itself proposes an action again: the world, the policy or the operation changed.
import type { Action, SummaryPart } from '@/lib/action/action';
import { encodeAction } from '@/lib/action/encode-action';
import { type Actor, theGate } from '@/lib/audit/record-event';
import { canonicalJson } from '@/lib/base/canonical';
import { GateError, formatPath, isGateError } from '@/lib/base/errors';
import { type Json, isJsonObject } from '@/lib/base/json';
import { lostAuthority, whyAgentCannot, whyPaused } from '../authority';
import { type Candidate, type Identity, intentOf, requireExpectedVersions } from '../intake/draft';
import { type EndCause, isOpen } from '../status';
import { createProposal } from './create';
import { decide } from './decide';
import { endProposal, eraseSecrets } from './end';
import { runExecution, whyStop } from './run';
import { type Executing, type ProposalState, type State, addEvent, requireProposal, update } from './state';
import { policyChange, usageIn } from './usage';

const MOST_REGENERATIONS = 3;
const MOST_FIELDS_NAMED = 5;

/** What a successor needs, or why it was denied at once. */
export type Successor = { id: string; tier: string; approvalsRequired: number; denial: string | null };

export type Revocation = {
  cause: EndCause;
  reason: string;
  /** Whether a successor was made, or will be resolved by a job. */
  reissued: boolean;
  successorId: string | null;
  successor: Successor | null;
};

function createSuccessor(
  state: State,
  proposal: ProposalState,
  candidate: Candidate,
  regenerations: number,
): Successor {
  const { agent } = proposal;
  const decided = decide(state, agent, candidate.action, { predecessor: proposal, undo: proposal });
  const intent = intentOf(proposal, proposal.body!);
  const lineage = { predecessorId: proposal.id, regenerations, undo: proposal };
  const { status } = createProposal(state, { candidate, decided, agent, intent, by: theGate, ...lineage });
  if (status === 'approved') state.next.push({ do: 'take-up', proposalId: candidate.id, agentId: agent.id });
  const { tier, approvalsRequired } = decided.decision;
  return { id: candidate.id, tier, approvalsRequired, denial: decided.denial?.comment ?? null };
}

/** The world has moved since approval. Revokes the proposal and, where that is safe, proposes the action as it is now. */
export function regenerate(state: State, proposal: ProposalState, now: Candidate | GateError): GateError {
  const body = proposal.body!;
  // An undo is only for the state that the original left.
  const pinned = proposal.undoes !== null || Object.keys(body.expectedVersions ?? {}).length > 0;
  const regenerations = proposal.regenerations + 1;
  const candidate = isGateError(now) || pinned || regenerations > MOST_REGENERATIONS ? null : now;

  // The comment goes into the log, so it names fields and never their values.
  const comment = isGateError(now)
    ? `The action no longer resolves (${now.code}).${now.extras.mayBeLogged ? ` ${now.message}` : ''}`
    : `What the action rests on changed after it was proposed: ${namesOfChanges(body.action, now.action)}.`;
  endProposal(state, proposal, { cause: 'resource_changed', comment, successorId: candidate?.id });
  if (candidate) createSuccessor(state, proposal, candidate, regenerations);
  const why = isGateError(now) && !now.extras.mayBeLogged ? ` ${now.message}` : '';
  const next = candidate
    ? `Follow its successor, ${candidate.id}.`
    : 'Read the resources again before you propose anew.';
  return new GateError('resource_changed', `${comment}${why} Nothing was sent. ${next}`, { proposalId: proposal.id });
}

function namesOfChanges(was: Action, is: Action): string {
  const paths =
    was.steps?.flatMap((step, index) =>
      changedPaths(step as Json, is.steps![index] as Json, []).map((path) => `steps[${index}].${path}`),
    ) ?? changedPaths(was as Json, is as Json, []);
  const more = paths.length - MOST_FIELDS_NAMED;
  return paths.slice(0, MOST_FIELDS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** It goes no deeper than `resources[0].before`, since the keys below that are the target's data. */
function changedPaths(was: Json | undefined, is: Json | undefined, path: (string | number)[]): string[] {
  if (canonicalJson(was ?? null) === canonicalJson(is ?? null)) return [];
  if (path.length === 1 && Array.isArray(was) && Array.isArray(is) && was.length === is.length) {
    return was.flatMap((item, index) => changedPaths(item, is[index], [...path, index]));
  }
  if ((path.length === 0 || path.length === 2) && isJsonObject(was) && isJsonObject(is)) {
    return Object.keys({ ...was, ...is }).flatMap((key) => changedPaths(was[key], is[key], [...path, key]));
  }
  return [formatPath(path)];
}

/** After a change of authority: revokes or blocks a proposal that the change affects. `successor` is used if needed. */
export function reconsider(
  state: State,
  { proposalId, by, successor: identity }: { proposalId: string; by: Actor; successor: Identity },
): Revocation | null {
  const proposal = requireProposal(state, proposalId);
  // Each claim checks for itself, but a pause that was lifted before the next one would have stopped nothing.
  if (proposal.execution && whyStop(state, proposal)) runExecution(state, proposal as Executing);
  if (!isOpen(proposal, state.now)) return null;

  const lost = lostAuthority(proposal, state.now);
  if (lost) {
    // Resolving again takes look-ups, which cannot happen inside this transaction.
    const successorDue =
      lost.cause === 'operation_changed' && proposal.operation.status === 'active' && !proposal.undoes;
    endProposal(state, proposal, { cause: lost.cause, comment: lost.reason, by, successorDue });
    return { ...lost, reissued: successorDue, successorId: null, successor: null };
  }

  const { body } = proposal;
  const altered = body ? null : 'The stored action is not the one that was hashed.';
  const reason = altered ?? policyChange(state.policy, proposal, usageIn(state, proposalId));
  if (!reason) return null;
  const successorId = body && identity.id;
  const cause = body ? 'policy_changed' : 'action_mismatch';
  endProposal(state, proposal, { cause, comment: reason, by, successorId });
  const same = body && {
    ...body,
    ...encodeAction(body.action),
    ...identity,
    summaryParts: body.summaryParts as SummaryPart[],
    operation: proposal.resolvedWith,
    argumentsHash: proposal.argumentsHash,
  };
  const successor = same && createSuccessor(state, proposal, same, proposal.regenerations);
  return { cause, reason, reissued: successor !== null, successorId, successor };
}

/** `unresolved` is why the arguments could not be resolved with the operation as it is now. */
export type Reissue = { proposalId: string; candidate?: Candidate; unresolved?: GateError };

/** After an operation or its connection changed: proposes the same arguments again, if they and the grants still fit. */
export function reissue(state: State, command: Reissue): 'done' | 'try-later' {
  const proposal = requireProposal(state, command.proposalId);
  if (!proposal.successorDue) return 'done';
  const refusal = proposal.successorId
    ? null
    : (command.unresolved ?? whyNotReissue(state, proposal, command.candidate!));
  const mayPass = isGateError(refusal, 'target_unavailable', 'unavailable', 'paused', 'rate_limited');
  if (mayPass && state.now < proposal.expiresAt) return 'try-later';

  const successorId =
    proposal.successorId ?? (refusal ? null : createSuccessor(state, proposal, command.candidate!, 0).id);
  update(state, 'proposals', proposal, { successorDue: false, successorId, noSuccessor: refusal?.message ?? null });
  eraseSecrets(state, proposal);
  const type = successorId ? 'proposal.reissued' : 'proposal.not_reissued';
  addEvent(state, type, theGate, proposal, { successorId, code: refusal?.code ?? null });
  return 'done';
}

function whyNotReissue(state: State, proposal: ProposalState, { action }: Candidate): GateError | null {
  const paused = whyPaused(state.workspace, proposal.agent);
  if (paused) return new GateError('paused', paused);
  if (!proposal.body || proposal.operation.status !== 'active') {
    return new GateError('unknown_operation', 'The operation is no longer active.');
  }
  if (action.operation.fingerprint !== proposal.operation.fingerprint) {
    return new GateError('unavailable', 'The operation changed again.');
  }
  const forbidden = whyAgentCannot(proposal.agent, action, state.now);
  if (forbidden) return new GateError('forbidden', forbidden);
  try {
    requireExpectedVersions(action, intentOf(proposal, proposal.body).expectedVersions);
    return null;
  } catch (error) {
    if (isGateError(error)) return error;
    throw error;
  }
}
