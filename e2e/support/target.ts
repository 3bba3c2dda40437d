import { once } from 'node:events';
import { type IncomingHttpHeaders, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Received = {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: unknown;
};
export type Reply = { status: number; body?: unknown; headers?: Record<string, string> };

/** Stands in for the usual handling of one write. `apply` does what the target normally would, and gives its reply. */
export type Fault = (apply: () => Reply, request: Received) => Reply | 'drop' | Promise<Reply | 'drop'>;

/**
 * A small business system on loopback, with a ledger of what it really did.
 *   GET /projects/:project/drafts, GET and DELETE /drafts/:id (If-Match), GET /refunds?ref=, POST anything (Idempotency-Key)
 */
export async function startTarget(port = 0) {
  const drafts = new Map<string, { id: string; project: string; title: string; version: number }>();
  /** Every write that took effect. */
  const effects: Received[] = [];
  /** Every request, reads and refused writes included. */
  const requests: Received[] = [];
  /** Each is used up by one write, in order. */
  const faults: Fault[] = [];
  const replays = new Map<string, Reply>();
  const hooks: { read?: (request: Received) => Reply | undefined | Promise<Reply | undefined> } = {};

  function read({ path, query }: Received): Reply {
    const [, collection, id] = path.split('/').map(decodeURIComponent);
    if (collection === 'projects')
      return { status: 200, body: [...drafts.values()].filter(({ project }) => project === id) };
    if (collection === 'drafts' && drafts.has(id)) return { status: 200, body: drafts.get(id) };
    if (collection === 'refunds')
      return {
        status: 200,
        body: effects.filter(({ body }) => body?.ref === query.get('ref')).map(({ body }) => body),
      };
    return { status: 404, body: { error: 'Not found' } };
  }

  function write(request: Received): Reply {
    if (request.method === 'DELETE') {
      const draft = drafts.get(decodeURIComponent(request.path.split('/')[2]));
      if (!draft) return { status: 404, body: { error: 'Not found' } };
      if (request.headers['if-match'] !== `"${draft.version}"`)
        return { status: 412, body: { error: 'Stale version' } };
      drafts.delete(draft.id);
      effects.push(request);
      return { status: 200, body: { deleted: draft.id } };
    }
    const key = request.headers['idempotency-key'] as string | undefined;
    if (key && replays.has(key)) return replays.get(key)!;
    const reply = { status: 201, body: { id: `r_${effects.push(request)}` } };
    if (key) replays.set(key, reply);
    return reply;
  }

  function respond(response: ServerResponse, reply: Reply | 'drop') {
    if (reply === 'drop') return void response.destroy();
    response
      .writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
      .end(JSON.stringify(reply.body ?? {}));
  }

  const server = createServer(async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url!, 'http://target');
    const raw = await text(incoming).catch(() => null);
    if (raw === null) return;
    const body = incoming.headers['content-type']?.includes('json') ? JSON.parse(raw) : raw || null;
    const request = { method: incoming.method!, path: pathname, query: searchParams, headers: incoming.headers, body };
    requests.push(request);
    if (request.method === 'GET') return respond(response, (await hooks.read?.(request)) ?? read(request));
    const fault = faults.shift();
    respond(response, fault ? await fault(() => write(request), request) : write(request));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    drafts,
    effects,
    requests,
    faults,
    hooks,
    writes: () => requests.filter(({ method }) => method !== 'GET'),
    addDrafts(count: number, project = 'p_42') {
      for (let added = 0; added < count; added++) {
        const id = `d_${String(drafts.size + 1).padStart(5, '0')}`;
        drafts.set(id, { id, project, title: `Draft ${drafts.size + 1}`, version: 1 });
      }
    },
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Target = Awaited<ReturnType<typeof startTarget>>;
