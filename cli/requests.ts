import { randomUUID } from 'node:crypto';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/lib/base/log';

const FINISH_WITHIN_MS = 20_000;
const LOOK_EVERY_MS = 20;

/** Gives each request an id and a line in the log. Returns the way to close the server, letting requests finish. */
export function trackRequests(server: Server): () => Promise<void> {
  const inFlight = new Set<ServerResponse>();

  server.on('request', (request, response) => {
    const startedAt = performance.now();
    const given = request.headers['x-request-id'];
    const requestId = typeof given === 'string' && /^[\w.-]{1,64}$/.test(given) ? given : randomUUID();
    request.headers['x-request-id'] = requestId;
    response.setHeader('x-request-id', requestId);
    if (!server.listening) response.shouldKeepAlive = false;
    // Live updates never finish, and the browser opens them again by itself.
    if (request.headers.accept !== 'text/event-stream') inFlight.add(response);

    response.on('close', () => {
      inFlight.delete(response);
      const status = response.statusCode;
      const level = status >= 500 ? 'warn' : 'debug';
      if (!log.isLevelEnabled(level)) return;
      const ms = Math.round(performance.now() - startedAt);
      log[level]({ requestId, method: request.method, path: loggedPath(request), status, ms }, 'Request');
    });
  });

  return async () => {
    server.close();
    for (const response of inFlight) response.shouldKeepAlive = false;
    const giveUpAt = performance.now() + FINISH_WITHIN_MS;
    while (inFlight.size > 0 && performance.now() < giveUpAt) await sleep(LOOK_EVERY_MS);
    server.closeAllConnections();
  };
}

/** One-time links carry their token in the query or after /join/. */
function loggedPath({ url = '' }: IncomingMessage): string {
  return url.replace(/\?.*|(?<=^\/join\/).*/, '');
}
