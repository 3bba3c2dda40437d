import { digest } from '@/lib/base/canonical';
import { after, durationMs } from '@/lib/base/duration';
import { GateError, isGateError } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import type { Tx } from '@/lib/db/transaction';
import { type LoadedOperation, loadOperation } from '@/lib/operations/load-operation';
import { prepareArguments } from '@/lib/operations/prepare-arguments';
import { whereOpen } from '../read-proposals';
import type { ProposalRequest } from './request';

const REPEAT_WINDOW_MS = durationMs('10m');
const REJECTION_MEMORY_MS = durationMs('1h');

/** Two requests for the same thing take turns, so that the second finds the first. */
export async function lockSameness(tx: Tx, agentId: string, sameness: string): Promise<void> {
  await tx.db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`repeat ${agentId} ${sameness}`}, 0))`;
}

/** A digest of the request in which a default reads the same whether it was spelt out or left out. */
export function requestHash(request: ProposalRequest, preparedArguments: JsonObject): string {
  const given = Object.entries(request).filter(([, value]) => value !== null && value !== undefined && value !== false);
  return digest({ ...Object.fromEntries(given), arguments: preparedArguments });
}

/** The proposal that this key already made. Refuses if it was made from another request. */
export async function findByKey(
  tx: Tx,
  agentId: string,
  key: string,
  request: ProposalRequest,
): Promise<string | null> {
  const used = await tx.db.idempotencyKey.findUnique({
    where: { agentId_key: { agentId, key } },
    include: { proposal: { select: { operationId: true, operationVersion: true } } },
  });
  if (!used) return null;

  // The earlier version's defaults, so that a retry is still recognised after the operation has changed.
  const operation = await loadOperation(tx, { id: used.proposal.operationId, version: used.proposal.operationVersion });
  const args = operation && argumentsIfValid(operation, request.arguments);
  if (args && requestHash(request, args) === used.requestHash) return used.proposalId;
  throw new GateError(
    'idempotency_key_reused',
    'This Idempotency-Key was used for a different request. Use a new key.',
    {
      proposalId: used.proposalId,
    },
  );
}

export function argumentsIfValid(operation: LoadedOperation, raw: unknown): JsonObject | null {
  try {
    return prepareArguments(operation, raw).arguments;
  } catch (error) {
    if (isGateError(error)) return null;
    throw error;
  }
}

/** With no key: the same thing in the same run, still open or only just executed. */
export async function findSame(
  tx: Tx,
  agentId: string,
  argumentsHash: string,
  runId: string | null,
): Promise<string | null> {
  const earlier = await tx.db.proposal.findFirst({
    where: {
      agentId,
      argumentsHash,
      runId,
      OR: [whereOpen(tx.now), { consumedAt: { gt: after(tx.now, -REPEAT_WINDOW_MS) } }],
    },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  return earlier?.id ?? null;
}

/** Asking again must not wear a reviewer down. */
export async function refuseIfRejected(tx: Tx, agentId: string, argumentsHash: string): Promise<void> {
  const rejected = await tx.db.proposal.findFirst({
    where: { agentId, argumentsHash, status: 'rejected', endedAt: { gt: after(tx.now, -REJECTION_MEMORY_MS) } },
    orderBy: { id: 'desc' },
    select: { id: true, endedComment: true },
  });
  if (!rejected) return;
  const comment = rejected.endedComment ? ` The reviewer said: ${rejected.endedComment}` : '';
  const detail = `This action was rejected within the last hour. Do not send it again unchanged.${comment}`;
  throw new GateError('previously_rejected', detail, { proposalId: rejected.id });
}

/** Doing it again while the last try may have worked is how things happen twice, whichever agent tried. */
export async function refuseIfUnknown(tx: Tx, agentId: string, argumentsHash: string): Promise<void> {
  const [unknown] = await tx.db.$queryRaw<{ id: string; agentId: string }[]>`
    SELECT p.id, p.agent_id AS "agentId" FROM executions e JOIN proposals p ON p.id = e.proposal_id
    WHERE e.status = 'unknown' AND p.arguments_hash = ${argumentsHash} LIMIT 1`;
  if (!unknown) return;
  const detail = 'An earlier execution of this same action may or may not have taken effect. Wait until it is settled.';
  throw new GateError('outcome_unknown', detail, unknown.agentId === agentId ? { proposalId: unknown.id } : {});
}
