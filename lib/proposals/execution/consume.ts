import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import { newId } from '@/lib/base/ids';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import type { LoadedOperation } from '@/lib/operations/load-operation';
import { advanceExecutionJob } from '../jobs';
import type { LoadedBody, LoadedProposal } from '../load-proposal';
import { approversOf } from '../review/quorum';
import type { Permit } from './permit';

export type Consumed = { executionId: string; permit: Permit | null };

type Checked = { proposal: LoadedProposal; body: LoadedBody; operation: LoadedOperation };

const DEFAULT_REPORT_WITHIN = '10m';

/**
 * Uses up the approvals, creates the execution, queues its job and writes the event, all in the caller's transaction.
 * Should the proposal's lock ever fail to keep two callers apart, the unique index on executions still does.
 */
export async function consume(tx: Tx, { proposal, body, operation }: Checked, actor: Actor): Promise<Consumed> {
  const { id: proposalId, workspaceId, agentId, actionHash, runByAgent } = proposal;
  const { now } = tx;
  const executionId = newId('exe');
  const approvedBy = approversOf(proposal, now);
  const executedBy = runByAgent ? agentId : `connection:${body.action.connection}`;
  const status = runByAgent ? 'running' : 'queued';
  const reportBy = after(now, operation.definition.reportWithin ?? DEFAULT_REPORT_WITHIN);
  const effects = body.action.effects.map((_, position) => ({
    id: newId('eff'),
    workspaceId,
    executionId,
    position,
    status,
  }));

  await tx.db.proposal.updateMany({
    where: { id: proposalId, status: 'approved' },
    data: { status: 'consumed', consumedAt: now },
  });
  if (approvedBy.length > 0) {
    await tx.db.approval.updateMany({
      where: { proposalId, status: 'live' },
      data: { status: 'consumed', endedAt: now },
    });
  }
  await tx.db.execution.createMany({
    data: {
      id: executionId,
      workspaceId,
      proposalId,
      status,
      approvedBy,
      executedBy,
      createdAt: now,
      startBy: after(now, proposal.decision.thresholds.validFor),
      dueAt: runByAgent ? reportBy : now,
      startedAt: runByAgent ? now : null,
    },
  });
  await tx.db.effect.createMany({ data: effects });
  recordEvent(tx, {
    type: 'proposal.consumed',
    actor,
    proposalId,
    data: { actionHash, executionId, approvedBy, executedBy },
  });
  if (!runByAgent) {
    enqueue(tx, advanceExecutionJob, { proposalId });
    return { executionId, permit: null };
  }

  // Handing over the permit is the agent's one attempt, and it is recorded before the permit exists.
  const effectId = effects[0]!.id;
  await tx.db.attempt.createMany({
    data: { workspaceId, effectId, number: 1, startedAt: now, sendBy: now, deadline: reportBy },
  });
  const audience = operation.definition.audience ?? operation.name;
  return { executionId, permit: { proposalId, effectId, actionHash, action: body.action, audience, issuedAt: now } };
}
