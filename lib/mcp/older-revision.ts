// What differs for a client of revision 2025-11-25.
import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import { version } from '@/lib/base/version';
import type { Caller } from '@/lib/proposals/intake/propose';
import { type CallOptions, type ToolCall, callTool } from './call-tool';
import { type Asked, unlessCancelled } from './cancelling';

/** Until it is connected, a server speaks this revision. */
const olderServer = new Server({ name: 'countersign', version });

/** Null if it was cancelled. `signal` says only that the connection was lost. */
export async function callInOlderRevision(
  agent: Caller,
  { call, ...asked }: Asked & { call: ToolCall },
  { signal, ...options }: Pick<CallOptions, 'seconds' | 'onProgress' | 'signal'>,
): Promise<CallToolResult | null> {
  const result = await unlessCancelled(agent, asked, signal, (own) =>
    callTool(agent, call, { ...options, ...own, asTask: null }),
  );
  // Its structuredContent must be a map, so a newer server's list or text becomes `{ result }`.
  return result && olderServer.projectCallToolResult(result, undefined);
}

/** The SDK describes `{ result }` for any schema but a map's, which would be wrong whenever a tool that may give either gives a map. */
export function listedInOlderRevision(tool: Tool): Tool {
  const { outputSchema, ...rest } = tool;
  return !outputSchema || typeof outputSchema.type === 'string' ? tool : rest;
}
