import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** `arrivals` has the time of every write, by the order refunded or the draft deleted. */
export type Target = { url: string; arrivals: Map<string, number[]> };

/** Applies every write, so that a duplicate shows. The project `250-a` has 250 drafts. */
export async function startTarget(): Promise<Target> {
  const arrivals = new Map<string, number[]>();
  const server = createServer(async (request, response) => {
    const at = performance.now();
    const body = await text(request);
    const name = request.url!.split('/')[2]!;
    response.setHeader('content-type', 'application/json');
    if (request.method === 'GET') {
      const draft = (_: unknown, n: number): object => ({ id: `${name}-${n}`, title: `Draft ${n}`, version: 1 });
      return void response.end(JSON.stringify(Array.from({ length: parseInt(name) }, draft)));
    }
    const subject = request.method === 'DELETE' ? name : (JSON.parse(body) as { order: string }).order;
    arrivals.set(subject, [...(arrivals.get(subject) ?? []), at]);
    response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, arrivals };
}
