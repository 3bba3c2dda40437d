import { once } from 'node:events';
import type { IncomingMessage, RequestOptions } from 'node:http';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import type { Fetch } from '@/sdk/typescript/src/http';

type Init = Parameters<Fetch>[1];

/** As much of fetch as the SDK uses. Loading Node's own takes about as long as starting Node. */
export const lightFetch: Fetch = async (address, init) => {
  const url = new URL(address);
  const response = (await askThisMachine(url, init)) ?? (await ask(url, init, init.body));
  const text = await new Promise<string>((resolve, reject) => {
    let received = '';
    response.setEncoding('utf8').on('data', (chunk: string) => (received += chunk));
    response.on('end', () => resolve(received)).on('error', reject);
  });
  const status = response.statusCode ?? 0;
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => response.headers[name]?.toString() ?? null },
    json: async () => JSON.parse(text) as unknown,
  };
};

function ask(url: URL, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  const { request } =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body));
}

/**
 * A first use of node:http and of the resolver takes as long as a local gate takes to answer. So the request goes out
 * first, and node:http is loaded meanwhile to read the answer. Null, with nothing sent, for a gate that is elsewhere.
 */
async function askThisMachine(url: URL, { method, headers, body = '', signal }: Init): Promise<IncomingMessage | null> {
  if (url.protocol !== 'http:' || !['localhost', '127.0.0.1'].includes(url.hostname)) return null;
  const socket = connect({ host: '127.0.0.1', port: Number(url.port || 80) });
  if (!(await once(socket, 'connect').catch(() => null))) return null;
  const fields = { ...headers, host: url.host, connection: 'close', 'content-length': Buffer.byteLength(body) };
  const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`${method} ${url.pathname}${url.search} HTTP/1.1\r\n${head.join('')}\r\n${body}`);

  const answer = new Duplex({ read: () => {}, write: (_chunk, _encoding, done) => done() });
  socket
    .on('data', (chunk) => answer.push(chunk))
    .on('end', () => answer.push(null))
    .on('error', (error) => answer.destroy(error));
  answer.on('close', () => socket.destroy());
  return ask(url, { signal, createConnection: () => answer });
}
