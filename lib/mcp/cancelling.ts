// Revision 2026-07-28 cancels a request by closing its stream. Revision 2025-11-25 sends a notification, in a request of
// its own that may reach any instance, and there a closed stream is only a lost connection.
import { randomUUID } from 'node:crypto';
import type { AgentRef } from '@/lib/access/standing';
import { digest } from '@/lib/base/canonical';
import { isJsonObject } from '@/lib/base/json';
import { publish, subscribe } from '@/lib/db/notices';

const SESSION_HEADER = 'mcp-session-id';

function topicOf({ agentId }: AgentRef, request: Request | undefined, requestId: unknown): string {
  return `cancel:${digest([agentId, request?.headers.get(SESSION_HEADER) ?? null, String(requestId)]).slice(-32)}`;
}

/** Nothing is stored under the id. It only tells apart the request ids of two clients that use one key. */
export function nameClient(body: unknown, response: Response): Response {
  if (isJsonObject(body) && body.method === 'initialize' && response.ok)
    response.headers.set(SESSION_HEADER, randomUUID());
  return response;
}

export function passOnCancellation(agent: AgentRef, request: Request, body: unknown): void {
  if (!isJsonObject(body) || body.method !== 'notifications/cancelled' || !isJsonObject(body.params)) return;
  publish(new Map([[topicOf(agent, request, body.params.requestId), undefined]]));
}

export type Asked = { request: Request | undefined; id: unknown };

/** `isCancelled`: whether the client has cancelled the request, as opposed to losing its connection. */
export type Cancellable = { signal: AbortSignal; isCancelled: () => boolean };

/** For revision 2025-11-25. Gives null if the request was cancelled, however `work` ended. */
export async function unlessCancelled<Result>(
  agent: AgentRef,
  { request, id }: Asked,
  hungUp: AbortSignal,
  work: (cancellable: Cancellable) => Promise<Result>,
): Promise<Result | null> {
  const over = new AbortController();
  let cancelled = false;
  if (hungUp.aborted) over.abort();
  hungUp.addEventListener('abort', () => over.abort());
  const stop = subscribe(
    topicOf(agent, request, id),
    (_news, how) => how?.isGuess || ((cancelled = true), over.abort()),
  );
  const result = await work({ signal: over.signal, isCancelled: () => cancelled })
    .catch((error: unknown) => (cancelled ? null : Promise.reject(error)))
    .finally(stop);
  return cancelled ? null : result;
}
