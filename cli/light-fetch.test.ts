import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { lightFetch } from './light-fetch';

async function serving(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

const post = (url: string, body?: string, signal = new AbortController().signal) =>
  lightFetch(url, { method: 'POST', headers: { authorization: 'Bearer key' }, body, redirect: 'error', signal });

test.each(['localhost', '127.0.0.1'])('%s gets the request once, and is read whole', async (host) => {
  const seen = [];
  const port = await serving(async (request, response) => {
    const body = await text(request);
    seen.push([request.method, request.url, request.headers.host, request.headers.authorization]);
    response.writeHead(429, { 'retry-after': '3' }).write(body.slice(0, 5));
    response.end(body.slice(5));
  });
  const sent = { text: 'é€😀\r\n\r\n'.repeat(100_000) };

  const reply = await post(`http://${host}:${port}/a b?c=d`, JSON.stringify(sent));
  expect([reply.status, reply.ok, reply.headers.get('retry-after')]).toEqual([429, false, '3']);
  expect(await reply.json()).toEqual(sent);
  expect(seen).toEqual([['POST', '/a%20b?c=d', `${host}:${port}`, 'Bearer key']]);
});

test.each(
  Object.entries({
    'no answer': (request) => request.socket.destroy(),
    'half an answer': (request, response) =>
      response.writeHead(200, { 'content-length': 9 }).write('{}', () => request.socket.end()),
    'another protocol': (request) => request.socket.end('220 mail ready\r\n'),
  }),
)('fails, and does not send again, on %s', async (_what, answer) => {
  let requests = 0;
  const port = await serving((request, response) => (requests++, answer(request, response)));
  await expect(post(`http://localhost:${port}/`, '{}')).rejects.toThrow();
  expect(requests).toBe(1);
});

test('hangs up when it is aborted', async () => {
  const giveUp = new AbortController();
  let closed;
  const port = await serving(({ socket }) => ((closed = once(socket, 'close')), giveUp.abort()));
  await expect(post(`http://localhost:${port}/`, '{}', giveUp.signal)).rejects.toThrow('aborted');
  await closed;
});
