import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { after } from '@/lib/base/duration';
import { newId } from '@/lib/base/ids';
import { insertRow, updateRow } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import type { LoadedOperation } from '@/lib/operations/load-operation';
import type { LoadedBody, LoadedProposal } from '../load-proposal';
import { approversOf } from '../review/quorum';
import { startSending } from './advance';
import type { Permit } from './permit';
import { insertAttempt } from './record-attempt';
import { planOf, requireExecuting } from './run';

export type Consumed = { executionId: string; permit: Permit | null };

type Checked = { proposal: LoadedProposal; body: LoadedBody; operation: LoadedOperation };

const DEFAULT_REPORT_WITHIN = '10m';

const NOTHING_YET = {
  needsHuman: false,
  detail: null,
  unknownAt: null,
  settledAt: null,
  settlement: null,
  acceptance: null,
  acceptanceBy: null,
  acceptanceNote: null,
  acceptanceAt: null,
  flaggedBy: null,
  flagNote: null,
  flaggedAt: null,
};

/**
 * Uses up the approvals, creates the execution, hands it to a worker and writes the event, all in the caller's transaction.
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

  updateRow(tx, 'proposals', proposal, { status: 'consumed', consumedAt: now });
  for (const approval of proposal.approvals.filter((one) => one.status === 'live')) {
    updateRow(tx, 'approvals', approval, { status: 'consumed', endedAt: now });
  }
  proposal.execution = insertRow(tx, 'executions', {
    ...NOTHING_YET,
    id: executionId,
    workspaceId,
    proposalId,
    argumentsHash: proposal.argumentsHash,
    status,
    approvedBy,
    executedBy,
    createdAt: now,
    startBy: after(now, proposal.decision.thresholds.validFor),
    dueAt: runByAgent ? reportBy : now,
    startedAt: runByAgent ? now : null,
  });
  const effects = body.action.effects.map((_, position) =>
    insertRow(tx, 'effects', {
      id: newId('eff'),
      workspaceId,
      executionId,
      position,
      status,
      receipt: null,
      result: null,
      settlement: null,
    }),
  );
  const first = { ...effects[0]!, attempts: [], checks: [] };
  recordEvent(tx, {
    type: 'proposal.consumed',
    actor,
    proposalId,
    data: { actionHash, executionId, approvedBy, executedBy },
  });
  if (!runByAgent) {
    await startSending(tx, requireExecuting(tx, proposal), await planOf(proposal, body, operation), first);
    return { executionId, permit: null };
  }

  // Handing over the permit is the agent's one attempt, and it is recorded before the permit exists.
  insertAttempt(tx, first, { sendBy: now, deadline: reportBy });
  const audience = operation.definition.audience ?? operation.name;
  return {
    executionId,
    permit: { proposalId, effectId: first.id, actionHash, action: body.action, audience, issuedAt: now },
  };
}
