import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '@/e2e/support/operation';
import { startToolServer } from '@/e2e/support/tool-server';
import { mcpConnector } from './connector';
import { closeSessions } from './sessions';
import { describeServer } from './tools';

function targetAt(url: string, timeoutMs = 60_000) {
  onTestFinished(closeSessions);
  const owner = { key: url, isAgent: true, isAwaited: async () => false };
  return { key: url, kind: 'mcp', url, headers: {}, password: null, timeoutMs, owner };
}

test('lists the tools while the claim commits, and calls none unless it does', async () => {
  const { tool, connection, stop } = await startToolServer();
  onTestFinished(stop);
  const target = targetAt(connection.url);
  const [{ digest }] = (await describeServer(target)).tools;
  const send = (requireClaim) =>
    mcpConnector.send(
      target,
      { tool: 'closeTicket', arguments: { id: 'a' }, toolDigest: digest },
      { signal: new AbortController().signal, sendBy: Infinity, requireClaim },
    );

  expect(await send(() => Promise.reject(new Error('It did not commit')))).toMatchObject({ outcome: 'not_sent' });
  expect(tool.calls).toEqual([]);
  expect(await send(async () => {})).toMatchObject({ outcome: 'applied' });
});

test('follows no redirect', async () => {
  const { url, requests } = await serve((_request, response) => void response.writeHead(307, { location: '/b' }).end());
  await expect(describeServer(targetAt(`${url}/a`))).rejects.toThrow('answered 307');
  expect(requests).toHaveLength(1);
});

/** A stateless server of 2025-11-25 with one tool. `interfere` may answer in its place, by giving true. */
async function serveBare(interfere) {
  const results = {
    initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'one', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [] },
  };
  return serve(({ body }, response) => {
    const { id, method } = JSON.parse(body);
    const reply = { jsonrpc: '2.0', id, result: results[method] };
    if (interfere(method, response, reply)) return;
    return reply.result ? reply : void response.writeHead(id === undefined ? 202 : 400).end();
  });
}

test.each([
  [true, 'applied', 2],
  [false, 'unknown', 1],
])('when a socket closes with no answer and isRead is %s, the call is %s', async (isRead, outcome, times) => {
  let calls = 0;
  const { url } = await serveBare((method, response) => method === 'tools/call' && ++calls === 1 && response.destroy());
  const target = targetAt(url);
  const [{ digest }] = (await describeServer(target)).tools;
  const sending = { signal: new AbortController().signal, sendBy: Infinity, requireClaim: async () => {}, isRead };

  const sent = await mcpConnector.send(target, { tool: 'one', arguments: {}, toolDigest: digest }, sending);
  expect([sent.outcome, calls]).toEqual([outcome, times]);
});

test('reads a reply that was compressed unasked', async () => {
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' };
  const { url } = await serveBare(
    (method, response, reply) =>
      method === 'tools/list' && response.writeHead(200, headers).end(gzipSync(JSON.stringify(reply))),
  );
  expect((await describeServer(targetAt(url))).tools).toHaveLength(1);
});

test('connects again after a handshake whose last message was never answered', async () => {
  let greetings = 0;
  const { url } = await serveBare((method) => method === 'notifications/initialized' && ++greetings === 1);
  const target = targetAt(url, 500);
  await expect(describeServer(target)).rejects.toThrow('in time');
  await expect.poll(() => describeServer(target).catch(() => null), { timeout: 60_000 }).toMatchObject({ tools: [{}] });
});
