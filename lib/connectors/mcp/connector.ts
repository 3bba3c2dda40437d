import {
  type CallToolResult,
  type Client,
  ProtocolError,
  ProtocolErrorCode,
  type RequestOptions,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client';
import { type JsonObject, isJsonObject } from '@/lib/base/json';
import { ExpressionError } from '@/lib/expressions/errors';
import type { Scope } from '@/lib/expressions/evaluate';
import { render } from '@/lib/expressions/template';
import { type Connector, type Delivery, type Looking, type Sending, type Target, TargetError } from '../connector';
import { TOO_LATE, asTargetError, callSignal, describeFailure } from '../failure';
import { outcomeOf } from '../http/send';
import { longNumbersIn } from '../long-numbers';
import { BROKE_OFF } from './connect';
import { harmless } from './fetch';
import { MOST_HELD_MS, holdBack } from './hold-back';
import { type ToolReply, ownPart, toolReply, wholeReply } from './reply';
import { inSession } from './sessions';
import { type McpCall, READ_RESOURCE, isProtocolRequest } from './shapes';
import { describeServer, describeTool } from './tools';
import { NoTokenError } from './with-token';

/** `toolDigest` is that of the tool as an admin accepted it. */
type ToolCall = { tool: string; arguments: JsonObject; toolDigest?: string; passThrough?: true };

/** What a server that is itself a proxy answers when it has lost, or given up on, the one behind it. */
const NO_ANSWER_CODES = [-32000, -32001];

export const mcpConnector: Connector = {
  renderLookup: renderCall,
  renderEffect: renderCall,
  lookUp,
  send,
  test,
  connectsEarly: true,
};

function renderCall(template: McpCall, scope: Scope): ToolCall {
  const given = render(template.arguments, scope) ?? {};
  if (!isJsonObject(given)) throw new ExpressionError("A tool's arguments must be a map");
  if (longNumbersIn(given, template.arguments, scope).length > 0) {
    throw new ExpressionError(
      'MCP cannot carry this long number exactly. If the tool takes it as a text, use string()',
    );
  }
  const { tool, passThrough, digest } = template;
  return { tool, arguments: given, ...(passThrough && { passThrough }), ...(digest && { toolDigest: digest }) };
}

async function lookUp(target: Target, call: ToolCall, looking: Looking): Promise<ToolReply> {
  const signal = callSignal(target, looking);
  try {
    const reply = await inSession(target, { signal, mayReuseList: true }, async ({ client, tools }) => {
      const tool = tools.find(({ name }) => name === call.tool);
      if (!tool) throw new TargetError(`The server has no tool "${call.tool}"`);
      return toolReply(await callTool(client, tool, call, { ...harmless, signal, timeout: target.timeoutMs }));
    });
    looking.received(Math.max(reply.text.length, JSON.stringify(reply.body).length));
    return reply;
  } catch (error) {
    throw asTargetError(error, signal);
  }
}

async function send(target: Target, call: ToolCall, sending: Sending): Promise<Delivery> {
  const { signal, isRead, isNew, onProgress } = sending;
  const timing = { signal, timeout: target.timeoutMs, resetTimeoutOnProgress: true, onprogress: onProgress };
  const isAccepted = (tool: Tool): boolean => describeTool(tool).digest === call.toolDigest;
  const expected = isProtocolRequest(call)
    ? undefined
    : { name: call.tool, matches: isAccepted, isNewRead: isRead && isNew };
  let called = false;
  try {
    return await inSession(
      target,
      { signal, mayReuseList: isRead, expected },
      async ({ id, client, tools }): Promise<Delivery> => {
        const tool = tools.find(({ name }) => name === call.tool);
        if (expected && !(tool && isAccepted(tool))) {
          const cause = tool
            ? 'has changed, and was not called. An admin must accept the change'
            : 'is no longer offered';
          return { outcome: 'refused', detail: `The tool "${call.tool}" ${cause}` };
        }
        const ask = async (options: RequestOptions): Promise<Delivery> =>
          isProtocolRequest(call)
            ? { outcome: 'applied', detail: 'The server answered', reply: await protocolRequest(client, call, options) }
            : delivered(call, await callTool(client, tool!, call, options));
        const askHeld = (headers: Record<string, string>): Promise<Delivery> =>
          ask({ ...timing, timeout: timing.timeout + MOST_HELD_MS, headers: { ...harmless.headers, ...headers } });
        const read = isRead && target.command === undefined ? holdBack(askHeld) : null;
        try {
          const stopped = await whyNotToCall(id, sending);
          if (stopped) return stopped;
          called = true;
          return await (read ? read.release() : ask(timing));
        } finally {
          read?.drop();
        }
      },
    );
  } catch (error) {
    return called ? failed(call, error, signal) : { outcome: 'not_sent', detail: describeFailure(error, signal) };
  }
}

/** Waits for the claim. Gives null if the call may go at once. */
async function whyNotToCall(sessionId: string | null, sending: Sending): Promise<Delivery | null> {
  const { signal, sendBy, admitSession, requireClaim } = sending;
  await requireClaim();
  const refusal = sessionId && (await admitSession?.(sessionId));
  if (refusal) return { outcome: 'refused', detail: refusal };
  // Returned, not thrown, which would count against a server that has only just started.
  return signal.aborted || performance.now() > sendBy ? { outcome: 'not_sent', detail: TOO_LATE } : null;
}

/** Without its output schema, the SDK neither calls again nor turns a finished call into an error. */
function callTool(client: Client, tool: Tool, call: ToolCall, options: RequestOptions): Promise<CallToolResult> {
  const toolDefinition = { ...tool, outputSchema: undefined };
  return client.callTool({ name: call.tool, arguments: call.arguments }, { ...options, toolDefinition });
}

async function protocolRequest(client: Client, call: ToolCall, options: RequestOptions): Promise<ToolReply> {
  const result =
    call.tool === READ_RESOURCE
      ? await client.readResource(call.arguments as { uri: string }, { ...options, cacheMode: 'bypass' })
      : await client.getPrompt(call.arguments as { name: string }, options);
  return { isError: false, text: '', body: ownPart(result) };
}

async function delivered(call: ToolCall, result: CallToolResult): Promise<Delivery> {
  const reply = call.passThrough ? wholeReply(result) : await toolReply(result);
  // A tool that fails halfway answers just as one that declines. Only the operation's `response` can tell which.
  if (reply.isError) return { outcome: 'errored', detail: 'The tool reported an error', reply };
  return { outcome: 'applied', detail: 'The tool succeeded', reply, receipt: { tool: call.tool } };
}

function failed(call: ToolCall, error: unknown, signal: AbortSignal): Delivery {
  if (error instanceof NoTokenError) return { outcome: 'not_sent', detail: error.message, ...error.rateLimit };
  if (error instanceof SdkHttpError && error.status >= 400) {
    const limit = error.status === 429 && { rateLimited: true as const };
    return { outcome: outcomeOf(error.status), detail: `The server answered ${error.status}`, ...limit };
  }
  if (!(error instanceof ProtocolError)) return { outcome: 'unknown', detail: describeFailure(error, signal) };
  const { code, message: text } = error;
  if (code === BROKE_OFF.code) return { outcome: 'unknown', detail: BROKE_OFF.message };
  const detail = `The server answered with error ${code}`;
  const reply = { isError: true, text, body: text };
  if (NO_ANSWER_CODES.includes(code)) return { outcome: 'unknown', detail, reply };
  // Only `errored` carries the server's words to the agent, which needs them to mend its call.
  if (call.passThrough) {
    return { outcome: 'errored', detail, reply: wholeReply({ isError: true, content: [{ type: 'text', text }] }) };
  }
  // Servers use InvalidParams also for a result that misses its own schema, by which time the tool has run.
  const badCall = code === ProtocolErrorCode.InvalidParams && !/result|output/i.test(text);
  return { outcome: badCall || code === ProtocolErrorCode.MethodNotFound ? 'refused' : 'errored', detail, reply };
}

async function test(target: Target): Promise<string> {
  const { length } = (await describeServer(target)).tools;
  return `The server offers ${length} ${length === 1 ? 'tool' : 'tools'}`;
}
