import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { FetchLike } from '@modelcontextprotocol/client';
import { Agent } from 'undici';
import { TargetError } from '../connector';
import { openSocket } from '../http/socket';
import { byteCounter } from '../reply-size';
import { HELD_HEADER, requireRelease } from './hold-back';
import { eventsResponse, streamResponse, wholeResponse } from './response';

const HARMLESS_HEADER = 'countersign-harmless';
const READ_HEADERS = ['content-type', 'mcp-session-id'];
const SOCKET_CLOSED = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'];
/** Well within any server's own time-out. */
const KEEP_SOCKET_MS = 1000;

/**
 * The options of a request that changes nothing, which may share a socket and be sent again. Any other gets a new one, since a reused
 * socket that breaks leaves it in doubt whether the request arrived.
 */
export const harmless = { headers: { [HARMLESS_HEADER]: 'true' } };
export const listing = { headers: { [HARMLESS_HEADER]: 'listing' } };

export const isListing = ({ headers }: RequestInit): boolean =>
  headers instanceof Headers && headers.get(HARMLESS_HEADER) === 'listing';

/** The transport's `fetch`: checked addresses, no redirect and a bounded reply. */
export function guardedFetch(url: URL, connectMs: number): FetchLike {
  const fresh = agentFor(url, connectMs, { pipelining: 0 });
  const kept = agentFor(url, connectMs, { keepAliveTimeout: KEEP_SOCKET_MS, keepAliveMaxTimeout: KEEP_SOCKET_MS });
  return async (_url, { method = 'GET', signal, ...init } = {}) => {
    const given = Object.fromEntries(init.headers instanceof Headers ? init.headers : new Headers(init.headers));
    const { [HARMLESS_HEADER]: isHarmless, [HELD_HEADER]: heldId, ...own } = given;
    const isStanding = method === 'GET' && !given['last-event-id'];
    // Only a session needs a standing stream: some servers ping on it, and end a session that does not answer.
    if (isStanding && !given['mcp-session-id']) return new Response(null, { status: 405 });

    const request = {
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { 'user-agent': 'Countersign', ...own, 'accept-encoding': 'identity' },
      body: init.body as string | undefined,
      signal,
    };
    if (heldId) await requireRelease(heldId);
    const reply = await (isHarmless ? kept : fresh).request(request).catch((error: NodeJS.ErrnoException) => {
      // A proxy that reloads closes its idle sockets, whatever is on the way.
      if (isHarmless && SOCKET_CLOSED.includes(error.code ?? '')) return fresh.request(request);
      throw error;
    });
    const { statusCode: status } = reply;
    const body =
      reply.headers['content-encoding'] === 'gzip' ? pipeline(reply.body, createGunzip(), () => {}) : reply.body;
    const read = READ_HEADERS.filter((name) => name in reply.headers);
    const head = { status, headers: Object.fromEntries(read.map((name) => [name, String(reply.headers[name])])) };
    if (status === 200 && /^text\/event-stream/i.test(head.headers['content-type'] ?? '')) {
      if (method !== 'POST') return streamResponse(bounded(body), head);
      return eventsResponse(bounded(body), head, () => reply.body.destroy());
    }
    const response = await wholeResponse(bounded(body), head);
    // The SDK would follow it, and so send the request again.
    if (status >= 300 && status < 400)
      throw new TargetError(`The server answered ${status}, and the gate follows no redirect`);
    return response;
  };
}

function agentFor(url: URL, connectMs: number, options: Agent.Options): Agent {
  return new Agent({
    ...options,
    // A call has its own time-out, which progress extends.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (_options, done) => {
      const slow = new AbortController();
      const timer = setTimeout(() => slow.abort(), connectMs);
      void openSocket(url, slow.signal, { alwaysTunnel: true })
        .finally(() => clearTimeout(timer))
        .then(
          (socket) => done(null, socket),
          (error: Error) => done(error, null),
        );
    },
  });
}

async function* bounded(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const received = byteCounter();
  for await (const chunk of body) {
    received(chunk.length);
    yield chunk;
  }
}
