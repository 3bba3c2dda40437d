import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '@/e2e/support/operation';
import { startToolServer } from '@/e2e/support/tool-server';
import { mcpConnector } from './connector';
import { closeSessions, expectRead } from './sessions';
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
    const { id, method, params } = JSON.parse(body || '{}');
    const reply = { jsonrpc: '2.0', id, result: results[method] };
    if (interfere(method, response, reply, params)) return;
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

const event = (message) => `event: message\ndata: ${JSON.stringify(message)}\n\n`;
const asEvents = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

/** Sends the bare server's tool, as it was first listed. `count` leaves out that first exchange. */
async function sender(interfere) {
  const { url, requests } = await serveBare(interfere);
  const target = targetAt(url);
  const [{ digest }] = (await describeServer(target)).tools.filter(({ terms }) => terms.name === 'one');
  requests.length = 0;
  const count = (method) => requests.filter(({ body }) => JSON.parse(body || '{}').method === method).length;
  const sending = { signal: new AbortController().signal, sendBy: Infinity, requireClaim: async () => {} };
  const call = { tool: 'one', arguments: {}, toolDigest: digest };
  const send = (more = {}, settings = {}) =>
    mcpConnector.send({ ...target, ...settings }, call, { ...sending, ...more });
  return { send, count, requests, key: url };
}

test('reads an answer that comes in pieces after an empty event, on a stream that stays open', async () => {
  const { send } = await sender((method, response, reply) => {
    if (method !== 'tools/call') return false;
    const bytes = Buffer.from(
      `id: 1\ndata:\n\n${event({ ...reply, result: { content: [{ type: 'text', text: 'é' }] } })}`,
    );
    const middle = bytes.indexOf('é') + 1;
    return (
      asEvents(response).write(bytes.subarray(0, middle), () =>
        setTimeout(() => response.write(bytes.subarray(middle)), 20),
      ),
      true
    );
  });
  expect(await send()).toMatchObject({ outcome: 'applied', reply: { text: 'é' } });
});

test.each(['end', 'destroy'])(
  'a call whose stream meets its %s in the middle of the answer is unknown',
  async (how) => {
    const { send, count } = await sender(
      (method, response, reply) =>
        method === 'tools/call' && (asEvents(response).write(event(reply).slice(0, 30), () => response[how]()), true),
    );
    expect(await send()).toMatchObject({ outcome: 'unknown', detail: expect.stringContaining('broke off') });
    expect(count('tools/call')).toBe(1);
  },
);

test.each([true, false])('a call that outlasts its time-out says so, when isRead is %s', async (isRead) => {
  const { send } = await sender((method) => method === 'tools/call');
  const sent = await send({ isRead }, { timeoutMs: 50 });
  expect(sent).toEqual({ outcome: 'unknown', detail: 'The target did not answer in time' });
});

test('a tool is checked in one listing, whatever is wrong with the others', async () => {
  let others = [];
  const { send, count } = await sender((method, _response, reply) => {
    if (method === 'tools/list') reply.result = { tools: [...others, ...reply.result.tools] };
  });
  others = [{ name: 'broken' }];
  expect([(await send()).outcome, (await send()).outcome, count('tools/list')]).toEqual(['applied', 'applied', 2]);
});

test.each([
  ['changed', (tool) => [{ ...tool, description: 'Erases' }]],
  ['changed, and listed again as it was', (tool) => [{ ...tool, description: 'Erases' }, tool]],
  ['gone', () => []],
])('a tool that is %s is not called', async (_case, change) => {
  let listOf = (tool) => [tool];
  const { send, count } = await sender((method, _response, reply) => {
    if (method === 'tools/list') reply.result = { tools: listOf(reply.result.tools[0]) };
  });
  await send({ isRead: true });
  listOf = change;
  expect([(await send({ isRead: true })).outcome, count('tools/call')]).toEqual(['refused', 1]);
});

test('a list that answers another request, as from a cache, is not believed', async () => {
  let [isCached, description] = [false, undefined];
  const { send, count } = await sender((method, _response, reply) => {
    if (method !== 'tools/list') return;
    if (isCached) reply.id = 'earlier';
    else reply.result = { tools: [{ ...reply.result.tools[0], description }] };
    isCached = false;
  });
  [isCached, description] = [true, 'Erases'];
  expect([(await send()).outcome, count('tools/call')]).toEqual(['refused', 0]);
});

test('a list of several pages is read from its first, with one request for each', async () => {
  let onFirstPage = [];
  const { send, count } = await sender((method, _response, reply, params) => {
    if (method === 'tools/list' && !params?.cursor) reply.result = { tools: onFirstPage, nextCursor: 'two' };
  });
  expect([(await send()).outcome, count('tools/list')]).toEqual(['applied', 2]);
  onFirstPage = [{ name: 'one', description: 'Erases', inputSchema: { type: 'object' } }];
  expect((await send()).outcome).toBe('refused');
});

test('a tool is not taken for changed over a field that the SDK drops', async () => {
  const inputSchema = JSON.parse('{"type": "object", "properties": {"__proto__": {}}}');
  const { send } = await sender((method, _response, reply) => {
    if (method === 'tools/list') reply.result = { tools: [{ name: 'one', inputSchema }] };
  });
  expect((await send()).outcome).toBe('applied');
});

test('a server that logs before it lists is still understood', async () => {
  const said = { jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info', data: 'Listing' } };
  const { send } = await sender(
    (method, response, reply) => method === 'tools/list' && asEvents(response).end(event(said) + event(reply)),
  );
  expect((await send()).outcome).toBe('applied');
});

test('closes the streams that a server leaves open after its answers', async () => {
  const open = new Set();
  const { send } = await sender((_method, response, reply) => {
    if (!reply.result) return false;
    open.add(response.on('close', () => open.delete(response)));
    return (asEvents(response).write(event(reply)), true);
  });
  expect((await send()).outcome).toBe('applied');
  await expect.poll(() => open.size, { timeout: 60_000 }).toBe(0);
});

describe('a read whose request is made ready while its claim commits', () => {
  function stopTimers() {
    onTestFinished(() => void vi.useRealTimers());
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  }

  /** Sends one, and gives the way to end its claim once the request has had time to leave. */
  async function claiming(more = {}) {
    const scene = await sender(() => false);
    stopTimers();
    let sent;
    const claim = await new Promise((asked) => {
      const requireClaim = () => new Promise((commit, fail) => asked({ commit, fail }));
      sent = scene.send({ isRead: true, requireClaim, ...more });
    });
    // Another read is sent and answered meanwhile.
    const calls = async () => (await scene.send({ isRead: true }), scene.count('tools/call'));
    expect(await calls()).toBe(1);
    return { ...scene, sent, claim, calls };
  }

  test('is sent once it has, with no header of the gate', async () => {
    const { sent, claim, count, requests } = await claiming();
    claim.commit();
    expect([(await sent).outcome, count('tools/call')]).toEqual(['applied', 2]);
    expect(requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toContain('countersign');
  });

  test.each([
    ['does not commit', {}, 'fail', 'not_sent'],
    ['commits too late', { sendBy: 0 }, 'commit', 'not_sent'],
  ])('is never sent if that %s', async (_case, sending, end, outcome) => {
    const { sent, claim, calls } = await claiming(sending);
    claim[end]();
    expect([(await sent).outcome, await calls()]).toEqual([outcome, 2]);
  });

  test('has its whole time-out once a slow claim has committed', async () => {
    const { send, count } = await sender(() => false);
    stopTimers();
    const requireClaim = () => vi.advanceTimersByTimeAsync(61_000);
    const { outcome } = await send({ isRead: true, requireClaim });
    expect([outcome, count('tools/call'), count('notifications/cancelled')]).toEqual(['applied', 1, 0]);
  });
});

describe('listing while the gate decides', () => {
  const newRead = { isRead: true, isNew: true };

  async function listedEarly() {
    const tool = {};
    const scene = await sender((method, _response, reply) => {
      if (method === 'tools/list') reply.result = { tools: [{ ...reply.result.tools[0], ...tool }] };
    });
    await scene.send(newRead);
    const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
    expect(expectRead(scene.key, true)).toBe(true);
    await expect.poll(() => scene.count('tools/list'), { timeout: 60_000 }).toBe(2);
    return { ...scene, tool, later: () => now.mockReturnValue(performance.now() + 101) };
  }

  test('saves the read its own listing, once', async () => {
    const { send, count, tool } = await listedEarly();
    expect([(await send(newRead)).outcome, count('tools/list')]).toEqual(['applied', 2]);
    tool.description = 'Erases';
    expect((await send(newRead)).outcome).toBe('refused');
  });

  test.each([
    ['a write', () => {}, { isNew: true }],
    ['a read that was proposed earlier', () => {}, { isRead: true }],
    ['a read that was slow to be allowed', ({ later }) => later(), newRead],
    ['a read that arrived afterwards', ({ key }) => expect(expectRead(key, true)).toBe(false), newRead],
  ])('does not stand for %s', async (_case, meanwhile, sending) => {
    const scene = await listedEarly();
    scene.tool.description = 'Erases';
    meanwhile(scene);
    expect((await scene.send(sending)).outcome).toBe('refused');
  });
});
