import { GateError, fieldsError, isGateError } from '@/lib/base/errors';
import type { LoadedOperation } from '@/lib/operations/load-operation';
import { whyAgentCannot, whyPaused } from '../authority';
import { type Candidate, type Intent, isRunByAgent, requireExpectedVersions, scopesOf } from '../intake/draft';
import { inStep } from '../intake/plan';
import { isOpen, refusalByStatus } from '../status';
import { type Operations, eachOf } from '../steps';
import { requireTimeToStart } from './backlog';
import { createProposal } from './create';
import { decide } from './decide';
import { endProposal } from './end';
import { executeIfDue, tryToExecute } from './execute';
import { findRepeat, lastTryErrored, mayBeRetry, refuseIfPartRan, refuseIfRejected, refuseIfUnknown } from './repeats';
import { type AgentState, type ProposalState, type State, insert, keyName, requireProposal, update } from './state';

/** What the entry point made of the arguments, with this revision of the operation. */
export type Prepared = { revision: string } & ({ refusal: GateError } | Checked);

type Arguments = { argumentsHash: string; area: string | null };
type Checked = Arguments & { requestHash: string; steps?: Arguments[] };

export type Propose = {
  agentId: string;
  /** A plan's are a list. */
  operation: string | string[];
  key: string | null;
  intent: Intent;
  /** The proposal that this one supersedes. */
  proposalId?: string;
  mostOpen: number;
  /** Executes one that the agent runs in the same commit, if it needs nobody. */
  permit?: boolean;
  prepared: Prepared | null;
  /** Absent until the gate has allowed the look-ups. */
  candidate?: Candidate;
  unresolved?: GateError;
};

export type Proposed =
  | { is: 'new'; proposal: ProposalState; slug: string }
  | { is: 'repeat'; proposalId: string }
  | { is: 'key-used'; proposalId: string; requestHash: string }
  | { is: 'unprepared'; operation: Operations }
  | { is: 'unresolved' };

export const revisionOf = (operation: Operations): string =>
  eachOf(operation)
    .map(({ id, version, fingerprint }) => `${id} ${version} ${fingerprint}`)
    .join();

/** Every check is made each time, so look-ups happen only for a call that would be allowed, and decide nothing after. */
export function propose(state: State, command: Propose): Proposed {
  const { agentId, key, intent, prepared, candidate } = command;
  const used = key === null ? undefined : state.keys.get(keyName(agentId, key));
  if (used) return { is: 'key-used', proposalId: used.proposalId, requestHash: used.requestHash };

  const agent = state.agents.get(agentId)!;
  const paused = whyPaused(state.workspace, agent);
  if (paused) throw new GateError('paused', `${paused} Nothing can be proposed until it is resumed.`);
  const operation = Array.isArray(command.operation)
    ? command.operation.map((name, step) => requireStep(state, name, step))
    : requireOperation(state, command.operation);
  if (prepared?.revision !== revisionOf(operation)) return { is: 'unprepared', operation };
  if ('refusal' in prepared) throw prepared.refusal;
  requireAllowed(state, agent, operation, prepared, intent);

  const sameness = { agentId, argumentsHash: prepared.argumentsHash };
  const names = eachOf(operation).map(({ name }) => name);
  const retries = (prepared.steps ?? [prepared])
    .filter((_, step) => key === null && mayBeRetry(eachOf(operation)[step]!.definition))
    .map(({ argumentsHash }) => argumentsHash);
  const repeated =
    retries.length > 0 && findRepeat(state, { ...sameness, names, runId: intent.runId }, candidate?.action);
  if (repeated) return { is: 'repeat', proposalId: repeated };
  const whole = { ...sameness, steps: prepared.steps };
  refuseIfRejected(state, whole);
  refuseIfUnknown(state, whole);
  refuseIfPartRan(state, { ...whole, runId: intent.runId }, retries);
  requireRoom(state, command);

  if (isGateError(command.unresolved)) throw command.unresolved;
  if (!candidate) return { is: 'unresolved' };
  const { action } = candidate;
  requireExpectedVersions(action, intent.expectedVersions);
  const predecessor = command.proposalId ? requireReplaceable(state, command.proposalId, agentId) : undefined;
  // It may have done part of its work, and doing that part again cannot be taken back.
  const needsPerson = action.impact === 'irreversible' && lastTryErrored(state, whole);
  const decided = decide(state, agent, action, { predecessor, needsPerson });
  if (intent.executeOnApproval && !decided.denial && decided.decision.approvalsRequired === 0) {
    requireTimeToStart(state, agentId, operation, decided.decision.thresholds.validFor);
  }

  if (predecessor) supersede(state, predecessor, candidate.id);
  const by = { kind: 'agent', id: agentId } as const;
  const created = createProposal(state, { candidate, decided, agent, intent, by, predecessorId: predecessor?.id });
  if (key !== null) {
    const row = {
      workspaceId: state.workspace.id,
      agentId,
      key,
      requestHash: prepared.requestHash,
      proposalId: created.id,
    };
    state.keys.set(keyName(agentId, key), insert(state, 'idempotency_keys', row));
  }
  if (command.permit && created.runByAgent) tryToExecute(state, { proposalId: created.id, actor: by, isNew: true });
  // The reply shows the decision, whatever follows from it in this batch.
  const proposal = { ...created };
  executeIfDue(state, created, { isNew: true });
  return { is: 'new', proposal, slug: state.workspace.slug };
}

const noSuchOperation = (): GateError =>
  new GateError('unknown_operation', 'There is no such operation. GET /api/v1/operations lists yours.');

function requireOperation(state: State, name: string): LoadedOperation {
  const operation = state.operations.get(name);
  if (operation?.status !== 'active') throw noSuchOperation();
  return operation;
}

function requireStep(state: State, name: string, step: number): LoadedOperation {
  const operation = state.operations.get(name);
  if (operation?.status !== 'active') throw inStep(step, noSuchOperation());
  if (!isRunByAgent(operation)) return operation;
  const message = 'The agent runs this operation itself, and the steps of a plan are run by the gate';
  throw fieldsError('invalid_request', [{ path: `steps[${step}].operation`, message }]);
}

export function requireTicket(operation: Operations, { ticket }: Intent): void {
  if (ticket || !eachOf(operation).some(({ definition }) => definition.requireTicket)) return;
  throw fieldsError('invalid_request', [{ path: 'ticket', message: 'This operation needs a ticket' }]);
}

function requireAllowed(
  state: State,
  agent: AgentState,
  operation: Operations,
  prepared: Checked,
  intent: Intent,
): void {
  const forbidden = whyAgentCannot(agent, scopesOf(operation, prepared), state.now);
  if (forbidden) throw new GateError('forbidden', `${forbidden} Only an admin can change that.`);
  requireTicket(operation, intent);
  if (intent.executeOnApproval && isRunByAgent(operation)) {
    const message = 'The agent runs this operation itself, so it must call execute to get its permit';
    throw fieldsError('invalid_request', [{ path: 'executeOnApproval', message }]);
  }
}

export function requireRoom(
  state: State,
  { agentId, proposalId, mostOpen }: Pick<Propose, 'agentId' | 'proposalId' | 'mostOpen'>,
): void {
  const own = [...state.proposals.values()].filter(
    (proposal) => proposal.agentId === agentId && proposal.id !== proposalId && isOpen(proposal, state.now),
  );
  if ((state.openByAgent.get(agentId) ?? 0) + own.length < mostOpen) return;
  const detail = `This agent may have ${mostOpen} open proposals. Wait for some to be decided, or cancel them.`;
  throw new GateError('rate_limited', detail, { retryAfterSeconds: 30 });
}

function requireReplaceable(state: State, id: string, agentId: string): ProposalState {
  const proposal = requireProposal(state, id, agentId);
  if (proposal.status === 'consumed' || proposal.successorId) throw refusalByStatus(proposal, state.now);
  return proposal;
}

/** Makes way for an agent's re-plan. A proposal that has already ended, say with a request for changes, is only linked. */
function supersede(state: State, proposal: ProposalState, successorId: string): void {
  if (isOpen(proposal, state.now)) {
    endProposal(state, proposal, { cause: 'superseded', by: { kind: 'agent', id: proposal.agentId }, successorId });
  } else if (proposal.endedAt === null) {
    endProposal(state, proposal, { cause: 'expired', successorId });
  } else {
    update(state, 'proposals', proposal, { successorId });
  }
}
