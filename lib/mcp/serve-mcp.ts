import {
  type McpRequestContext,
  McpServer,
  ProtocolError,
  type ServerContext,
  createMcpHandler,
} from '@modelcontextprotocol/server';
import { TasksExtension, declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { durationMs, durationSchema } from '@/lib/base/duration';
import { GateError } from '@/lib/base/errors';
import { log } from '@/lib/base/log';
import { readEnvironment } from '@/lib/base/settings';
import type { Progress } from '@/lib/connectors/connector';
import type { Caller } from '@/lib/proposals/intake/propose';
import { listOfferedOperations } from '@/lib/proposals/list-operations';
import { version } from '@/lib/base/version';
import { asRefusal, callTool } from './call-tool';
import { type Cancellable, nameClient, passOnCancellation, unlessCancelled } from './cancelling';
import { loadListings } from './exposed-tools';
import { callInOlderRevision, listedInOlderRevision } from './older-revision';
import { type PlainCall, beginPlainCall } from './plain-call';
import { getPrompt, listAll, readResource } from './resources-and-prompts';
import { proposalsAsTasks } from './tasks';
import { STATUS_TOOL, toolsFor } from './tools';

const instructions = `These tools act through Countersign, an approval gate. A call that changes something may wait for people to approve it. If a result's status is pending, nothing has been done yet: give the user its reviewUrl, and call ${STATUS_TOOL} with its id until it ends. A rejection is final; read the reviewer's comment.`;

const environmentSchema = z.object({
  COUNTERSIGN_MCP_WAIT: durationSchema
    .refine((wait) => durationMs(wait) <= 55_000, 'At most 55s, since clients give up after a minute')
    .default('25s'),
});

const seconds = (): number => durationMs(readEnvironment(environmentSchema).COUNTERSIGN_MCP_WAIT) / 1000;

/** A longer wait needs a stream, or a proxy may close it. */
const LONGEST_QUIET_SECONDS = 25;

type Extra = { agent: Caller; begun: PlainCall | null };

const handler = createMcpHandler((context) => serverFor(context.authInfo?.extra as Extra, context), {
  onerror: (error) => log.debug({ cause: error.name }, 'An MCP request was refused'),
});

/** Answers one authenticated request, in either revision of the protocol. Nothing is kept between requests. */
export async function serveMcp(agent: Caller, request: Request, body: unknown, hungUp: AbortSignal): Promise<Response> {
  const patience = { seconds: seconds(), signal: hungUp };
  const begun = patience.seconds <= LONGEST_QUIET_SECONDS ? beginPlainCall(agent, request, body, patience) : null;
  const result = await begun?.quietResult;
  if (begun && result) return Response.json({ jsonrpc: '2.0', id: begun.id, result });

  const authInfo = { token: '', clientId: agent.agentId, scopes: [], extra: { agent, begun } satisfies Extra };
  passOnCancellation(agent, request, body);
  return nameClient(body, await handler.fetch(request, { authInfo, parsedBody: body }));
}

function serverFor({ agent, begun }: Extra, { era, requestInfo }: McpRequestContext): McpServer {
  const tasks = new TasksExtension(proposalsAsTasks(agent));
  const mcp = new McpServer(
    { name: 'countersign', title: 'Countersign', version },
    { instructions, extensions: [tasks] },
  );
  const { server } = mcp;
  server.registerCapabilities({ tools: { listChanged: false }, resources: {}, prompts: {} });

  /** A client takes an answer to a request that it has cancelled for a fault, so the stream ends without one. */
  const noAnswer = async (): Promise<never> => {
    await mcp.close();
    throw new GateError('conflict', 'The request was cancelled.');
  };
  const reading = <Result>(
    { mcpReq: { id, signal } }: ServerContext,
    read: (own: Cancellable) => Promise<object>,
  ): Promise<Result> =>
    answer(async () => {
      if (era !== 'legacy') return read({ signal, isCancelled: () => signal.aborted });
      return (await unlessCancelled(agent, { request: requestInfo, id }, signal, read)) ?? noAnswer();
    });

  // Not `registerTool`, which would read every operation for every request, and check arguments before the gate does.
  server.setRequestHandler('tools/list', () =>
    answer(async () => {
      const tools = toolsFor(await listOfferedOperations(agent), await loadListings(agent));
      return { tools: era === 'legacy' ? tools.map(listedInOlderRevision) : tools };
    }),
  );
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const { id, signal, notify } = context.mcpReq;
    const progressToken = context.mcpReq._meta?.progressToken;
    const onProgress = (progress: Progress): Promise<void> =>
      notify({ method: 'notifications/progress', params: { progressToken, ...progress } }).catch(() => {});
    const options = { seconds: seconds(), signal, onProgress: progressToken === undefined ? null : onProgress };
    if (era === 'legacy') {
      const asked = { request: requestInfo, id, call: params };
      const result = await (begun ? begun.goOn(onProgress) : callInOlderRevision(agent, asked, options));
      return result ?? noAnswer();
    }
    return callTool(agent, params, {
      ...options,
      isCancelled: () => signal.aborted,
      asTask: declaresTasksExtension(context)
        ? (proposalId) => tasks.create(context, { context: { proposalId } })
        : null,
    });
  });

  server.setRequestHandler('resources/list', () =>
    answer(async () => ({ resources: await listAll(agent, 'resources') })),
  );
  server.setRequestHandler('resources/templates/list', () =>
    answer(async () => ({ resourceTemplates: await listAll(agent, 'resourceTemplates') })),
  );
  server.setRequestHandler('prompts/list', () => answer(async () => ({ prompts: await listAll(agent, 'prompts') })));
  server.setRequestHandler('resources/read', ({ params }, context) =>
    reading(context, (own) => readResource(agent, params.uri, { seconds: seconds(), ...own })),
  );
  server.setRequestHandler('prompts/get', ({ params }, context) =>
    reading(context, (own) => getPrompt(agent, params, { seconds: seconds(), ...own })),
  );
  return mcp;
}

/** A thrown message reaches the client as it is, so only refusals get through. Another server's JSON was checked as it came. */
function answer<Result>(work: () => Promise<object>): Promise<Result> {
  return (work() as Promise<Result>).catch((error: unknown) =>
    Promise.reject(error instanceof ProtocolError ? error : asRefusal(error)),
  );
}
