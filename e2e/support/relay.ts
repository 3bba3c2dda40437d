import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** What to do with a chunk on its way to the server: pass it, lose it, or pass it and lose the answer. */
export type Interference = (chunk: string) => Promise<Fate> | Fate;
type Fate = 'drop' | 'drop the answer' | void;

/** Stands between the gate and a real server on loopback, to make something happen at an exact moment. */
export async function startRelay(serverUrl: string) {
  const { hostname, port } = new URL(serverUrl);
  const sockets = new Set<Socket>();
  let next: { sign: string; interfere: Interference } | undefined;

  const server = createServer({ noDelay: true }, async (client) => {
    const upstream = connect({ port: Number(port), host: hostname, noDelay: true });
    const cut = () => [client, upstream].forEach((socket) => socket.destroy());
    for (const socket of [client, upstream]) sockets.add(socket.on('error', cut));
    upstream.pipe(client);
    try {
      for await (const chunk of client) {
        const due = next && chunk.includes(next.sign) ? next : undefined;
        if (due) next = undefined;
        const fate = await due?.interfere(String(chunk));
        if (fate === 'drop') break;
        if (fate === 'drop the answer') upstream.unpipe(client).once('data', cut).resume();
        upstream.write(chunk);
      }
    } catch {
      // The connection was cut.
    }
    cut();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });

  return {
    url: Object.assign(new URL(serverUrl), {
      host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    }).href.replace(/\/$/, ''),
    /** Acts once, on the next chunk that holds `sign`. */
    on: (sign: string, interfere: Interference) => void (next = { sign, interfere }),
  };
}
