import type { CallToolResult } from '@modelcontextprotocol/server';
import { GateError, isGateError } from '@/lib/base/errors';
import { log } from '@/lib/base/log';
import type { Progress } from '@/lib/connectors/connector';
import { asOutage } from '@/lib/db/outage';
import { validate } from '@/lib/base/validate';
import { hearProgress } from '@/lib/proposals/call-progress';
import { execute } from '@/lib/proposals/execution/execute';
import { cancel } from '@/lib/proposals/intake/cancel';
import type { Caller } from '@/lib/proposals/intake/propose';
import { getShortProposal } from '@/lib/proposals/read-proposals';
import { type Patience, type Waiter, withWaiter } from '@/lib/proposals/wait';
import type { Cancellable } from './cancelling';
import { type Followed, follow } from './follow';
import { answerOf, withinSchema } from './pass-through';
import { proposeCall } from './propose-call';
import { isOver, refusalOf, resultOf } from './results';
import { CANCEL_TOOL, STATUS_TOOL, idSchema } from './tools';

export type ToolCall = { name: string; arguments?: Record<string, unknown> | undefined };

export type CallOptions = Patience &
  Cancellable & {
    /** For a client that can follow a task. */
    asTask: ((proposalId: string) => Promise<CallToolResult>) | null;
    /** For a client that asked for progress. */
    onProgress: ((progress: Progress) => void) | null;
  };

/** Never throws: a thrown message would reach the model as it is. */
export async function callTool(
  agent: Caller,
  { name, arguments: given = {} }: ToolCall,
  options: CallOptions,
): Promise<CallToolResult> {
  try {
    if (name === CANCEL_TOOL)
      return { ...resultOf(await cancelLatest(agent, validate(idSchema, given).id)), isError: false };
    return await withWaiter(agent, options, async (wait) => {
      if (name !== STATUS_TOOL) return callOperation(agent, name, given, wait, options);
      return answerOf(await followWithProgress(agent, validate(idSchema, given).id, wait, options)).result;
    });
  } catch (thrown) {
    const error = asRefusal(thrown);
    const { proposalId } = error.extras;
    const proposal = proposalId ? await getShortProposal(agent, proposalId).catch(() => undefined) : undefined;
    const refusal = refusalOf(error, proposal);
    return proposal ? withinSchema(agent, name, refusal).catch(() => refusalOf(error)) : refusal;
  }
}

export const mayBeCancelled = ({ proposal }: Followed): boolean => !proposal.execution && !isOver(proposal);

export async function cancelLatest(agent: Caller, id: string): Promise<Followed> {
  const { proposal } = await follow(agent, id);
  if (proposal.ended?.cause !== 'cancelled') await cancel(agent, proposal.id);
  return follow(agent, id);
}

export function asRefusal(thrown: unknown): GateError {
  if (isGateError(thrown)) return thrown;
  log.error({ err: thrown }, 'An MCP request failed');
  return asOutage(thrown) ?? new GateError('internal_error', 'The gate failed. The same call may be sent again.');
}

/** The result of a call to the operation's own tool. */
export async function toolResult(agent: Caller, followed: Followed, isEarlier = false): Promise<CallToolResult> {
  const { result, isUntouched } = answerOf(followed, isEarlier);
  return followed.passThrough && !isUntouched ? withinSchema(agent, followed.proposal.operation, result) : result;
}

async function callOperation(
  agent: Caller,
  operation: string,
  given: Record<string, unknown>,
  wait: Waiter,
  options: CallOptions,
): Promise<CallToolResult> {
  const { asTask, isCancelled } = options;
  const { proposal, repeat } = await proposeCall(agent, operation, given);
  // A repeat of one that the agent made over HTTP, to execute by itself.
  if (proposal.status === 'approved' && !proposal.executeOnApproval)
    await execute(agent, proposal.id, { actionHash: proposal.actionHash });

  if (asTask && proposal.status === 'pending' && !isCancelled()) return asTask(proposal.id);
  const followed = await followWithProgress(agent, proposal.id, wait, options);
  if (isCancelled() && mayBeCancelled(followed)) return toolResult(agent, await cancelLatest(agent, proposal.id));
  if (asTask && !isOver(followed.proposal)) return asTask(proposal.id);
  return toolResult(agent, followed, repeat && proposal.execution !== null);
}

/** A client that hears progress is waiting for the result, so the wait goes on for as long as progress does. */
async function followWithProgress(agent: Caller, id: string, wait: Waiter, options: CallOptions): Promise<Followed> {
  const { onProgress } = options;
  if (!onProgress) return follow(agent, id, wait);
  return follow(agent, id, async (proposalId) => {
    let heard = false;
    const stop = hearProgress(proposalId, (progress) => ((heard = true), onProgress(progress)));
    try {
      let ended = await wait(proposalId);
      while (!ended && heard) {
        heard = false;
        ended = await withWaiter(agent, options, (again) => again(proposalId)).catch(() => null);
      }
      return ended;
    } finally {
      stop();
    }
  });
}
