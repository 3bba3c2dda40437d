import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

export type Message = { headers: Record<string, string>; body: string; status: number };

/** A webhook receiver on loopback. Set `reply.status` to play an outage; 0 never answers. */
export async function startReceiver() {
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const messages: Message[] = [];
  const reply = { status: 204, headers: {} };
  const load = { now: 0, most: 0 };
  const server = createServer(async (request, response) => {
    const { status, headers } = reply;
    load.most = Math.max(load.most, ++load.now);
    response.on('close', () => load.now--);
    messages.push({ headers: request.headers as Message['headers'], body: await text(request), status });
    if (status) response.writeHead(status, headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks`;
  return {
    url,
    secret,
    messages,
    reply,
    /** Requests that are open, and the most that ever were. */
    load,
    /** For the `webhooks` section of a workspace file. */
    endpoint: { name: 'receiver', url, secret },
    /** What it has accepted, each checked by the reference library. */
    accepted: () =>
      messages
        .filter(({ status }) => status === 204)
        .map(({ body, headers }) => new Webhook(secret).verify(body, headers)),
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
