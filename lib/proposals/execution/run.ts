import type { JsonObject } from '@/lib/base/json';
import type { Execution, Prisma } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';
import { type LoadedOperation, loadOperation } from '@/lib/operations/load-operation';
import { type Recovery, recovery } from '@/lib/operations/recovery';
import { lostAuthority, whyPaused } from '../authority';
import { storedArguments } from '../intake/draft';
import { type LoadedBody, type LoadedProposal, loadBody } from '../load-proposal';
import { refusalByStatus, unsettledStatuses } from '../status';
import { policyChangeFor } from '../usage';
import type { Situation } from './next-step';

export type Executing = LoadedProposal & { execution: Execution };

/** What does not change while an execution runs, so that one of 10,000 effects reads it once. */
export type Plan = {
  body: LoadedBody | null;
  operation: LoadedOperation;
  secrets: JsonObject | null;
  recovery: Recovery;
};

const withHistory = {
  attempts: { orderBy: { number: 'asc' } },
  checks: { omit: { reply: true }, orderBy: { id: 'asc' } },
} as const satisfies Prisma.EffectInclude;

export type EffectHistory = Prisma.EffectGetPayload<{ include: typeof withHistory }>;

export function requireExecuting(tx: Tx, proposal: LoadedProposal): Executing {
  if (!proposal.execution) throw refusalByStatus(proposal, tx.now);
  return proposal as Executing;
}

export async function loadPlan(tx: Tx, proposal: LoadedProposal): Promise<Plan> {
  const body = await loadBody(tx, proposal);
  const operation = (await loadOperation(tx, { id: proposal.operationId, version: proposal.operationVersion }))!;
  const secrets = body && (await storedArguments(body)).secrets;
  // A changed connection may lead to another system, where absence would prove nothing.
  const sameTarget = body !== null && operation.fingerprint === proposal.fingerprint;
  const { keyKeptForMs, check } = recovery(operation);
  return { body, operation, secrets, recovery: { keyKeptForMs, check: sameTarget ? check : null } };
}

/** Effects run in order, so the first that is unsettled holds the rest. */
export function currentEffect(tx: Tx, { execution }: Executing): Promise<EffectHistory | null> {
  return tx.db.effect.findFirst({
    where: { executionId: execution.id, status: { in: [...unsettledStatuses] } },
    orderBy: { position: 'asc' },
    include: withHistory,
  });
}

export function loadEffect(tx: Tx, id: string): Promise<EffectHistory> {
  return tx.db.effect.findUniqueOrThrow({ where: { id }, include: withHistory });
}

/** Authority as it is now, checked before every send. */
export async function whyStop(tx: Tx, proposal: LoadedProposal): Promise<string | null> {
  return (
    whyPaused(tx.workspace, proposal.agent) ?? lostAuthority(proposal, tx.now)?.reason ?? policyChangeFor(tx, proposal)
  );
}

export async function situationOf(tx: Tx, proposal: Executing, plan: Plan, effect: EffectHistory): Promise<Situation> {
  return {
    now: tx.now,
    attempts: effect.attempts,
    checks: effect.checks,
    recovery: plan.recovery,
    startBy: effect.position === 0 ? proposal.execution.startBy : null,
    stop: plan.body ? await whyStop(tx, proposal) : 'The stored action is not the one that was hashed.',
    runByAgent: proposal.runByAgent,
    person: proposal.execution.needsHuman ? 'called' : 'none',
  };
}
