import { LRUCache } from 'lru-cache';
import type { AgentRef } from '@/lib/access/standing';
import { digest } from '@/lib/base/canonical';
import { GateError, isGateError, refusalOf } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import type { AgentLimits } from '@/lib/base/limits';
import { throttleInBlocks } from '@/lib/db/throttle';
import { inWorkspace } from '@/lib/db/transaction';
import { announceReads } from '@/lib/operations/connections/upstream-sessions';
import type { LoadedOperation } from '@/lib/operations/load-operation';
import { asksTarget } from '@/lib/operations/resolve/resolve-action';
import { loadOperationOf, loadProposal } from '../load-proposal';
import { presentState, vantage } from '../present';
import type { FullProposal } from '../public-form';
import { getProposal } from '../read-proposals';
import { recordingRefusals } from '../refusals';
import { type Operations, eachOf } from '../steps';
import { submit } from '../store/submit';
import { type Propose, type Proposed as Reply, revisionOf } from '../transitions/propose';
import { argumentsHash, argumentsIfValid, draftOrRefusal, prepare, toCandidate } from './draft';
import { type ActionRequest, type ProposalRequest, asAction } from './request';

export type Caller = AgentRef & { limits: AgentLimits };
export type Proposed = { proposal: FullProposal; repeat: boolean; permitted?: boolean };

type Work = Pick<Propose, 'prepared' | 'candidate' | 'unresolved'>;

/** Enough for an operation to change twice on the way. */
const MOST_SUBMISSIONS = 7;

/** A guess at each operation, so that most proposals are resolved before they are first submitted. The store checks it. */
const lastSeen = new LRUCache<string, LoadedOperation>({ max: 2000 });

/** With `permit`, one that the agent runs is executed in the same commit if it needs nobody, and is then `permitted`. */
export async function propose(
  caller: Caller,
  given: ProposalRequest,
  key: string | null = null,
  { permit = false } = {},
): Promise<Proposed> {
  const { workspaceId, agentId } = caller;
  await requireWithinRate(caller);
  const { request, names } = asAction(given);
  const actor = { kind: 'agent', id: agentId } as const;
  return recordingRefusals({ workspaceId, actor, what: 'propose', operation: request.operation }, () =>
    submitUntilDecided(caller, request, { operation: names, key, permit }),
  );
}

export async function requireWithinRate({ agentId, limits }: Caller): Promise<void> {
  const retryAfterSeconds = await throttleInBlocks(`proposals ${agentId}`, { count: limits.perMinute, perSeconds: 60 });
  if (retryAfterSeconds <= 0) return;
  throw new GateError('rate_limited', `This agent may propose ${limits.perMinute} times a minute.`, {
    retryAfterSeconds,
  });
}

async function submitUntilDecided(
  caller: Caller,
  request: ActionRequest,
  asked: Pick<Propose, 'operation' | 'key' | 'permit'>,
): Promise<Proposed> {
  const { workspaceId, agentId } = caller;
  const { key } = asked;
  const { reason = null, runId = null, ticket = null, expectedVersions = null } = request;
  const told = { reason, runId, ticket, expectedVersions, evidence: request.evidence ?? [] };
  const intent = { ...told, executeOnApproval: request.executeOnApproval ?? false };
  const about = { ...asked, agentId, proposalId: request.supersedes ?? undefined };
  const name = `${workspaceId} ${request.operation}`;

  let operation: Operations | undefined = lastSeen.get(name);
  let mayLookUp = false;
  for (let submissions = 0; submissions < MOST_SUBMISSIONS; submissions++) {
    const work: Work = operation ? await prepareWork(caller, request, key, operation, mayLookUp) : { prepared: null };
    const reply: Reply = await submit(workspaceId, {
      kind: 'propose',
      ...about,
      intent,
      mostOpen: caller.limits.open,
      ...work,
    });
    if (reply.is === 'new') {
      const { proposal, slug } = reply;
      return {
        proposal: presentState(proposal, vantage({ workspace: { slug }, now: proposal.createdAt })),
        repeat: false,
        permitted: proposal.execution !== null,
      };
    }
    if (reply.is === 'key-used') await requireSameRequest(caller, request, work.prepared, reply);
    if ('proposalId' in reply) return { proposal: await getProposal(caller, reply.proposalId), repeat: true };
    mayLookUp = reply.is === 'unresolved';
    if (reply.is === 'unprepared') operation = reply.operation;
    if (reply.is === 'unprepared' && !Array.isArray(reply.operation)) lastSeen.set(name, reply.operation);
  }
  throw new GateError('unavailable', 'The operation kept changing while it was resolved. Try again.');
}

/** Refusals are held back for the store, where something that takes precedence may have happened. */
async function prepareWork(
  caller: Caller,
  request: ActionRequest,
  key: string | null,
  operation: Operations,
  mayLookUp: boolean,
): Promise<Work> {
  const revision = revisionOf(operation);
  const isNext = request.executeOnApproval === true && !Array.isArray(operation) && !asksTarget(operation);
  await announceReads(eachOf(operation), caller.agentId, isNext);
  const given = await prepare(operation, request.arguments, caller.agentId).catch(refusalOf);
  if (isGateError(given)) return { prepared: { revision, refusal: given } };

  const sameness = argumentsHash(request.operation, given.arguments);
  const hash = key === null ? '' : requestHash(request, given.arguments);
  const steps = given.steps?.map((step, index) => ({
    area: step.area,
    argumentsHash: argumentsHash(eachOf(operation)[index]!.name, step.arguments),
  }));
  const prepared = { revision, area: given.area, argumentsHash: sameness, requestHash: hash, steps };
  if (eachOf(operation).some(asksTarget) && !mayLookUp) return { prepared };
  const draft = await draftOrRefusal(operation, given, caller, { agentIsListening: true });
  return isGateError(draft)
    ? { prepared, unresolved: draft }
    : { prepared, candidate: await toCandidate(draft, sameness) };
}

/** A digest of the request in which a default reads the same whether it was spelt out or left out. */
function requestHash(request: ActionRequest, preparedArguments: JsonObject): string {
  const given = Object.entries(request).filter(([, value]) => value !== null && value !== undefined && value !== false);
  return digest({ ...Object.fromEntries(given), arguments: preparedArguments });
}

async function requireSameRequest(
  { workspaceId, agentId }: Caller,
  request: ActionRequest,
  prepared: Propose['prepared'],
  { proposalId, requestHash: first }: { proposalId: string; requestHash: string },
): Promise<void> {
  if (prepared && 'requestHash' in prepared && prepared.requestHash === first) return;
  // The earlier version's defaults, so that a retry is still recognised after the operation has changed.
  const earlier = await inWorkspace(workspaceId, 'none', async (tx) =>
    loadOperationOf(tx, await loadProposal(tx, proposalId)),
  );
  const args = await argumentsIfValid(earlier, request.arguments, agentId);
  if (args && requestHash(request, args) === first) return;
  const detail = 'This Idempotency-Key was used for a different request. Use a new key.';
  throw new GateError('idempotency_key_reused', detail, { proposalId });
}
