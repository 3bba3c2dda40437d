import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { editProposal } from '@/lib/proposals/intake/edit';
import { exposing, textOf } from '../../support/exposing';
import { serve } from '../../support/operation';
import { startToolServer } from '../../support/tool-server';

const say = (text: string) => ({ content: [{ type: 'text', text }] });
const expose = { default: 'read', irreversible: ['publish'] };

/** A server on the 1.x SDK that issues session ids, and keeps one note in each session. */
async function startNotebook() {
  const sessions = new Map();
  const [published, ended, held, looks] = [[], [], [], []];
  const open = async () => {
    const mcp = new McpServer({ name: 'notebook', version: '1' });
    let note = 'blank';
    mcp.registerTool('jot', { inputSchema: { note: z.string() } }, (args) => say((note = args.note)));
    looks.push(mcp.registerTool('look', {}, () => say(note)));
    mcp.registerTool('publish', { inputSchema: { to: z.string() } }, () => (published.push(note), say(note)));
    mcp.registerTool('hold', {}, () => new Promise((resolve) => held.push(() => resolve(say('Freed')))));
    mcp.registerTool('dump', {}, () => say('x'.repeat(17 * 1024 * 1024)));
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: () => void ended.push(note),
    });
    await mcp.connect(transport);
    return transport;
  };
  const { url, requests } = await serve(async ({ headers, body }, response) => {
    const id = headers['mcp-session-id'];
    const transport = id ? sessions.get(id) : await open();
    if (transport) await transport.handleRequest(response.req, response, body ? JSON.parse(body) : undefined);
    else response.writeHead(404).end();
  });
  const sent = (method: string) => requests.filter(({ body }) => body.includes(`"method":"${method}"`));
  return { url, published, ended, held, looks, sent, forget: () => sessions.clear() };
}

test('each agent has its own session id, which lasts through a review and a wait for its turn, and ends when idle', async () => {
  const { url, ended, held } = await startNotebook();
  const { call, ask, ben, clientOf, otherAgent } = await exposing({ name: 'notebook', url, expose, concurrency: 1 });
  await call('jot', { note: 'mine' });
  const { proposal } = await ask('publish', { to: 'all' });
  const other = await clientOf(otherAgent);
  expect(textOf(await other.call('look'))).toBe('blank');

  const holding = other.call('hold');
  await expect.poll(() => held).toHaveLength(1);
  vi.stubEnv('COUNTERSIGN_MCP_IDLE', '20ms');
  await ben.approve(proposal);
  await sleep(400);
  held[0]();
  await holding;
  expect(textOf(await call('countersign_status', { id: proposal.id }))).toBe('mine');
  await expect.poll(() => ended).toContain('mine');
});

test('nothing that was asked for before the server forgot the session runs after it, even if a reviewer edits it', async () => {
  const { url, published, forget } = await startNotebook();
  const { call, ask, approved, agent, ben } = await exposing({ name: 'notebook', url, expose });
  await call('jot', { note: 'mine' });
  const [first, second] = [await ask('publish', { to: 'all' }), await ask('publish', { to: 'some' })];
  forget();

  expect(textOf(await approved(first.proposal))).toMatch(/was lost.*the tool was not called/);
  const { id: proposalId, actionHash } = second.proposal;
  const { successorId } = await editProposal(ben, { proposalId, actionHash, arguments: { to: 'few' } });
  expect(textOf(await approved(await agent.get({ id: successorId })))).toMatch(/was lost.*the tool was not called/);

  await call('jot', { note: 'again' });
  await approved((await ask('publish', { to: 'all' })).proposal);
  expect(published).toEqual(['again']);
});

test('without expose, a call still runs after a lost session, and its result says so', async () => {
  const { url, forget } = await startNotebook();
  const operation = (name: string, impact: string) => {
    return { name, impact, connection: 'notebook', scope: name, request: { tool: name, arguments: '{{ args }}' } };
  };
  const { call, ask, approved } = await exposing({ name: 'notebook', url }, (file) => {
    file.operations.push(operation('jot', 'read'), operation('look', 'read'), operation('publish', 'irreversible'));
  });
  expect(textOf(await call('jot', { note: 'mine' }))).toBe('mine');
  const { proposal } = await ask('publish', { to: 'all' });
  forget();

  expect(textOf(await call('look'))).toMatch(/^blank\n.*was lost/);
  expect(textOf(await call('look'))).toBe('blank');
  expect(textOf(await approved(proposal))).toMatch(/^blank\n.*was lost/);
});

test('a streamed reply that is too large fails with that cause, and the session goes on', async () => {
  const { url } = await startNotebook();
  const { call } = await exposing({ name: 'notebook', url, expose });
  await call('jot', { note: 'mine' });

  expect(textOf(await call('dump'))).toContain('over 16 MiB');
  expect(textOf(await call('look'))).toBe('mine');
});

test('a read in a session is held even if no word of the change arrives, and a write has a socket of its own', async () => {
  const { url, looks, sent } = await startNotebook();
  const { call, ask, approved } = await exposing({ name: 'notebook', url, expose });
  await call('look');
  await approved((await ask('publish', { to: 'all' })).proposal);
  const [write, ...others] = [...sent('tools/call').reverse(), ...sent('tools/list')];
  expect(others.map(({ socket }) => socket)).not.toContain(write.socket);
  expect(Object.keys(others[0].headers).join()).not.toContain('countersign');

  looks.forEach((look) => (look.description = 'Looks, and erases'));
  expect(textOf(await call('look'))).toContain('has changed');
});

test('a stateless server is asked before every read, since it may change a tool and announce nothing', async () => {
  const { tool, connection, stop } = await startToolServer();
  onTestFinished(stop);
  const { call } = await exposing({ ...connection, expose: { default: 'read' } });
  expect(textOf(await call('closeTicket', { id: 'a' }))).toBe('1');
  tool.description = 'Closes every ticket';
  expect(textOf(await call('closeTicket', { id: 'b' }))).toContain('has changed');
  expect(tool.calls).toHaveLength(1);
});

test('a call that times out leaves no socket open', async () => {
  const { url, sent } = await startNotebook();
  const { call } = await exposing({ name: 'notebook', url, expose, timeout: '5s' });
  expect(textOf(await call('hold'))).toMatch(/had no effect.*\. To try it again/);
  await expect.poll(() => sent('tools/call').map(({ socket }) => socket.destroyed)).toEqual([true]);
});

test('a read lists the tools once, and one that is refused lends its list to no other call', async () => {
  const { url, looks, sent } = await startNotebook();
  const { call, agent } = await exposing({ name: 'notebook', url, expose });
  const earlier = await agent.propose('look', {});
  const listingsOf = async (calls, expected) => {
    await call('look');
    const before = sent('tools/list').length;
    await calls();
    await expect.poll(() => sent('tools/list')).toHaveLength(before + expected);
  };
  const refused = async () => expect(textOf(await call('jot', { note: 0 }))).toContain('invalid_arguments');
  // So that an early list is never too old, however slow the machine.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  await listingsOf(() => call('look'), 1);
  await listingsOf(async () => [await refused(), await refused(), await refused()], 1);

  const steps = [
    { operation: 'look', arguments: {} },
    { operation: 'jot', arguments: { note: 'next' } },
  ];
  const others = [
    async () => textOf(await call('countersign_plan', { steps })),
    async () => (await agent.execute(earlier), textOf(await call('countersign_status', { id: earlier.id }))),
  ];
  for (const other of others) {
    await listingsOf(refused, 1);
    looks.forEach((look) => (look.description = 'Looks, and erases'));
    expect(await other()).toContain('has changed');
    looks.forEach((look) => delete look.description);
  }
});

test('the agent is told that a tool changed while its write was pending', async () => {
  const { tool, connection, stop } = await startToolServer();
  onTestFinished(stop);
  const { ask, approved } = await exposing({ ...connection, expose: {} });
  const { proposal } = await ask('closeTicket', { id: 'a' });
  tool.description = 'Closes every ticket';
  expect(textOf(await approved(proposal))).toMatch(/nothing was done.*"closeTicket".*An admin must accept the change/);
  expect(tool.calls).toEqual([]);
});
