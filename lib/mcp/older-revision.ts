// What differs for a client of revision 2025-11-25.
import { type CallToolResult, type RequestId, Server, type Tool } from '@modelcontextprotocol/server';
import { version } from '@/lib/base/version';
import type { Caller } from '@/lib/proposals/intake/propose';
import { type CallOptions, type ToolCall, callTool } from './call-tool';
import { hearCancellation } from './cancelling';

type Asked = { request: Request | undefined; id: RequestId; call: ToolCall };

/** Until it is connected, a server speaks this revision. */
const olderServer = new Server({ name: 'countersign', version });

/** Null if it was cancelled, which here is done by another request. `signal` says only that the connection was lost. */
export async function callInOlderRevision(
  agent: Caller,
  { request, id, call }: Asked,
  { signal, ...options }: Pick<CallOptions, 'seconds' | 'onProgress'> & { signal: AbortSignal },
): Promise<CallToolResult | null> {
  const over = new AbortController();
  let cancelled = false;
  if (signal.aborted) over.abort();
  signal.addEventListener('abort', () => over.abort());
  const stopHearing = hearCancellation(agent, request, id, () => ((cancelled = true), over.abort()));
  const own = { signal: over.signal, isCancelled: () => cancelled, asTask: null };
  const result = await callTool(agent, call, { ...options, ...own }).finally(stopHearing);
  // Its structuredContent must be a map, so a newer server's list or text becomes `{ result }`.
  return cancelled ? null : olderServer.projectCallToolResult(result, undefined);
}

/** The SDK describes `{ result }` for any schema but a map's, which would be wrong whenever a tool that may give either gives a map. */
export function listedInOlderRevision(tool: Tool): Tool {
  const { outputSchema, ...rest } = tool;
  return !outputSchema || typeof outputSchema.type === 'string' ? tool : rest;
}
