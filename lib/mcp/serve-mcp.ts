import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { TasksExtension, declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { durationMs, durationSchema } from '@/lib/base/duration';
import { log } from '@/lib/base/log';
import { readEnvironment } from '@/lib/base/settings';
import type { Caller } from '@/lib/proposals/intake/propose';
import { listOfferedOperations } from '@/lib/proposals/list-operations';
import { version } from '@/lib/base/version';
import { asRefusal, callTool } from './call-tool';
import { proposalsAsTasks } from './tasks';
import { STATUS_TOOL, toolsFor } from './tools';

const instructions = `These tools act through Countersign, an approval gate. A call that changes something may wait for people to approve it. If a result's status is pending, nothing has been done yet: give the user its reviewUrl, and call ${STATUS_TOOL} with its id until it ends. A rejection is final; read the reviewer's comment.`;

const environmentSchema = z.object({
  COUNTERSIGN_MCP_WAIT: durationSchema
    .refine((wait) => durationMs(wait) <= 55_000, 'At most 55s, since clients give up after a minute')
    .default('25s'),
});

const handler = createMcpHandler(({ authInfo }) => serverFor(authInfo?.extra?.agent as Caller), {
  onerror: (error) => log.debug({ cause: error.name }, 'An MCP request was refused'),
});

/** Answers one authenticated request, in either revision of the protocol. No session is kept. */
export function serveMcp(agent: Caller, request: Request, body: unknown): Promise<Response> {
  const authInfo = { token: '', clientId: agent.agentId, scopes: [], extra: { agent } };
  return handler.fetch(request, { authInfo, parsedBody: body });
}

function serverFor(agent: Caller): McpServer {
  const tasks = new TasksExtension(proposalsAsTasks(agent));
  const mcp = new McpServer(
    { name: 'countersign', title: 'Countersign', version },
    { capabilities: { tools: { listChanged: false } }, instructions, extensions: [tasks] },
  );
  // Not `registerTool`, which would read every operation for every request, and check arguments before the gate does.
  mcp.server.setRequestHandler('tools/list', () =>
    listOfferedOperations(agent).then(
      (operations) => ({ tools: toolsFor(operations) }),
      (error: unknown) => Promise.reject(asRefusal(error)),
    ),
  );
  mcp.server.setRequestHandler('tools/call', ({ params }, context) =>
    callTool(agent, params, {
      seconds: durationMs(readEnvironment(environmentSchema).COUNTERSIGN_MCP_WAIT) / 1000,
      signal: context.mcpReq.signal,
      asTask: declaresTasksExtension(context)
        ? (proposalId) => tasks.create(context, { context: { proposalId } })
        : null,
    }),
  );
  return mcp;
}
