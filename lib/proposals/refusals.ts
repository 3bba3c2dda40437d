import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { type GateError, isGateError } from '@/lib/base/errors';
import { inWorkspace } from '@/lib/db/transaction';

export type Try = { workspaceId: string; actor: Actor; what: string; proposalId?: string; operation?: string };

/**
 * Runs a use case and writes any refusal to the log. `work` throws a refusal to roll back, or returns it when what it
 * wrote must stand, as when a mismatch revokes the proposal.
 */
export async function recordingRefusals<T>(tried: Try, work: () => Promise<T | GateError>): Promise<T> {
  try {
    const outcome = await work();
    if (isGateError(outcome)) throw outcome;
    return outcome;
  } catch (error) {
    if (isGateError(error) && error.code !== 'unavailable') await recordRefusal(tried, error);
    throw error;
  }
}

function recordRefusal(
  { workspaceId, actor, what, proposalId, operation }: Try,
  { code, extras }: GateError,
): Promise<void> {
  return inWorkspace(workspaceId, 'none', async (tx) => {
    // An id or a name from a request may be anything, so it is kept only if it names something here.
    const id = extras.proposalId ?? proposalId;
    const known = id !== undefined && code !== 'not_found' && (await tx.db.proposal.count({ where: { id } })) > 0;
    const named = operation !== undefined && (await tx.db.operation.count({ where: { name: operation } })) > 0;
    recordEvent(tx, {
      type: 'request.refused',
      actor,
      ...(known && { proposalId: id }),
      data: { what, code, ...(named && { operation }) },
    });
  });
}
