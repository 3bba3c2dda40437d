// `countersign hook` loads this in a new process for every event, so it does without the client's class and node:crypto.
import { isDeepStrictEqual } from 'node:util';
import type { Proposal } from './api.js';
import { type CallContext, type ToolInput, contextOf } from './claude-context.js';
import { RefusedError } from './errors.js';
import { execute } from './execute.js';
import { type FollowOptions, describeEdit, latest } from './follow.js';
import { type Connection, proposalPath, send } from './http.js';
import { type Report, report } from './perform.js';
import { approvedArguments } from './secrets.js';

/** The fields of Claude's tool events that the hook reads. */
export type HookInput = {
  hook_event_name: string;
  session_id: string;
  cwd?: string;
  tool_use_id?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: unknown;
};

type Verdict = {
  permissionDecision: 'allow' | 'deny';
  permissionDecisionReason: string;
  updatedInput?: Record<string, unknown>;
  additionalContext?: string;
};

export type HookOutput = { hookSpecificOutput?: Verdict & { hookEventName: 'PreToolUse' } };

export type HookOptions = Pick<FollowOptions, 'onPending'> & {
  /** Keep it under the hook's own time-out, after which Claude may run the tool anyway. Default: 50 seconds. */
  waitMs?: number;
};

type Use = { runId: string; callId: string; tool: string; input: ToolInput };

/** `form` says where in the arguments the gate put the tool's input. */
type Asked = { permitted: boolean; form: 'plain' | 'beside' | 'inside'; proposal: Proposal };

/** Claude takes an `updatedInput` for these as the user's answer, and then does not ask them. */
const ASK_THE_USER = ['AskUserQuestion', 'ExitPlanMode'];

export async function answerHook(
  connection: Connection,
  event: HookInput,
  options: HookOptions & Pick<FollowOptions, 'signal'>,
): Promise<HookOutput> {
  const { hook_event_name: name, session_id: runId, tool_use_id: callId = '', tool_name: tool = '' } = event;
  const use = { runId, callId, tool, input: (event.tool_input ?? {}) as ToolInput };
  if (name === 'PreToolUse') {
    const { waitMs = 50_000, signal: stopped, onPending } = options;
    const giveUp = new AbortController();
    const abort = (): void => giveUp.abort();
    const timer = setTimeout(abort, stopped?.aborted ? 0 : waitMs);
    stopped?.addEventListener('abort', abort);
    const verdict = await ask(connection, use, event.cwd, { signal: giveUp.signal, onPending })
      // A hook that throws lets the tool run.
      .catch((error: Error) => deny(explain(error)));
    clearTimeout(timer);
    stopped?.removeEventListener('abort', abort);
    return { hookSpecificOutput: { hookEventName: name, ...verdict } };
  }
  if (name === 'PostToolUse' || name === 'PostToolUseFailure') {
    // The user's answers come back in the input, and are the tool's output.
    const { answers: _answers, annotations: _annotations, ...questions } = use.input;
    const input = tool === 'AskUserQuestion' ? questions : use.input;
    await send(connection, { path: '/claude-code/report', body: { ...use, input, status: outcomeOf(event, input) } });
  }
  return {};
}

function deny(permissionDecisionReason: string): Verdict {
  return { permissionDecision: 'deny', permissionDecisionReason };
}

/** No hook fires when a background task ends, so all that is known of one is that it started. */
function outcomeOf(
  { hook_event_name: name, tool_name: tool, tool_response }: HookInput,
  input: ToolInput,
): Report['status'] {
  if (name === 'PostToolUseFailure') return 'errored';
  const { backgroundTaskId, status, interrupted } = (tool_response ?? {}) as ToolInput;
  if (backgroundTaskId || input.run_in_background || tool === 'Monitor' || /_launched$/.test(String(status)))
    return 'started';
  return interrupted === true ? 'errored' : 'succeeded';
}

function explain({ name, message, cause }: Error): string {
  if (name === 'AbortError') return 'The gate did not answer in time, and nothing was done.';
  return cause instanceof Error && cause.message ? `${message} (${cause.message})` : message;
}

async function ask(
  connection: Connection,
  use: Use,
  folder: string | undefined,
  { signal, onPending }: FollowOptions & { signal: AbortSignal },
): Promise<Verdict> {
  const context = contextOf(use.tool, use.input, folder);
  const askedAt = Date.now();
  let wasLost = false;
  const request = { path: '/claude-code/ask', body: { ...use, context }, signal, onLostReply: () => (wasLost = true) };
  const asked = await send<Asked>(connection, request);
  const first = asked.proposal;
  const { own, toInput } = translation(asked, use.input, context);
  const beyondInput = ({ action }: Proposal): unknown[] => [
    asked.form !== 'plain' && action?.arguments._context,
    asked.form === 'inside' && action?.arguments.tool,
  ];
  const allow = ({ reviewUrl }: Proposal, approved: ToolInput): Verdict => ({
    permissionDecision: 'allow',
    permissionDecisionReason: `Approved at ${reviewUrl}`,
    ...(!ASK_THE_USER.includes(use.tool) && { updatedInput: toInput(approved) }),
  });
  if (asked.permitted) return allow(first, approvedArguments(first, first, own));

  const current = await latest(connection, { proposal: first, edit: null }, { signal });
  if (current.proposal.execution && wasLost) {
    // An older one was permitted to an earlier hook, and may have run.
    const isOwn = Date.parse(first.createdAt) >= askedAt;
    if (isOwn) await report(connection, first.id, { status: 'failed' }).catch(() => {});
    return deny("The gate's answer was lost, so nothing was done. Try again.");
  }
  if (current.proposal.execution) return deny('This call has been permitted once already, and may not run again.');
  try {
    // A wait outlasts a restart of the gate.
    const patient = { ...connection, retries: Infinity };
    const { grant, edit, proposal } = await execute(patient, first, { arguments: own, signal, onPending });
    if (!grant)
      return deny(`This has been carried out already. Its result: ${JSON.stringify(proposal.execution?.result)}`);
    const isMoved = first.status === 'pending' && !isDeepStrictEqual(contextOf(use.tool, use.input, folder), context);
    if (isMoved || !isDeepStrictEqual(beyondInput(proposal), beyondInput(first))) {
      await report(connection, proposal.id, { status: 'failed' });
      return deny(
        isMoved
          ? 'The file or the branch changed while this waited for approval, so nothing was done. Try again.'
          : `A reviewer changed the tool or where it runs, which the hook cannot do, so nothing was done. ${proposal.reviewUrl}`,
      );
    }
    return {
      ...allow(proposal, grant.arguments),
      ...(edit && { additionalContext: describeEdit({ ...edit, arguments: toInput(edit.arguments) }) }),
    };
  } catch (error) {
    if (error instanceof RefusedError) await takeBack(connection, first.id).catch(() => {});
    if (error instanceof RefusedError || !signal.aborted) throw error;
    const { reviewUrl } = await takeBack(connection, first.id);
    return deny(`Nobody approved this in time, and nothing was done. Ask the user before you try again. ${reviewUrl}`);
  }
}

/** Between a tool's input and an action's arguments. `own` has the call's secrets where the action has their digests. */
function translation(
  { form, proposal }: Asked,
  input: ToolInput,
  _context: CallContext,
): { own: ToolInput; toInput: (approved: ToolInput) => ToolInput } {
  if (form === 'plain') return { own: input, toInput: (approved) => approved };
  const described = proposal.reason !== null && { description: input.description };
  return form === 'inside'
    ? { own: { input, _context }, toInput: (approved) => ({ ...(approved.input as ToolInput), ...described }) }
    : { own: { ...input, _context }, toInput: ({ _context, ...approved }) => ({ ...approved, ...described }) };
}

/** Claude's next try has a new id, so an approval of this one could never be used. */
async function takeBack(connection: Connection, id: string): Promise<Proposal> {
  const signal = AbortSignal.timeout(3000);
  const start = { proposal: await send<Proposal>(connection, { path: proposalPath(id), signal }), edit: null };
  const { proposal } = await latest(connection, start, { signal });
  return send(connection, { path: proposalPath(proposal.id, '/cancel'), body: {}, signal });
}
