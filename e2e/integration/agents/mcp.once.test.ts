import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { editProposal } from '@/lib/proposals/intake/edit';
import { freePort } from '@/scripts/commands/free-port.js';
import { commandPath, runProgram } from '../../support/command';
import { adding } from '../../support/manual';
import { startSampleServer } from '../../support/sample-server';
import { setUp } from '../../support/scene';
import { named } from '../../support/workspace';

const refund = { order: 'o_1', amount: 25 };
const info = { name: 'test', version: '1' };
const modern = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
const textOf = ({ content }) => content.map(({ text }) => text).join('\n');

const overHttp = (Transport, url: string, key: string) =>
  new Transport(new URL('/api/mcp', url), { requestInit: { headers: { authorization: `Bearer ${key}` } } });
const overBridge = async (url: string, key: string) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [await commandPath(), 'mcp', '--url', url],
    env: { COUNTERSIGN_KEY: key },
  });

const clients = {
  'the 1.x client': (url, key) => [new OlderClient(info), overHttp(OlderTransport, url, key)],
  'the 2.x client': (url, key) => [new Client(info), overHttp(StreamableHTTPClientTransport, url, key)],
  'revision 2026-07-28': (url, key, more) => [
    new Client(info, { ...modern, ...more }),
    overHttp(StreamableHTTPClientTransport, url, key),
  ],
  'the stdio bridge': async (url, key) => [new Client(info), await overBridge(url, key)],
  'revision 2026-07-28 over the bridge': async (url, key) => [new Client(info, modern), await overBridge(url, key)],
};

async function connect(kind: keyof typeof clients, url: string, key: string, more = {}) {
  const [client, transport] = await clients[kind](url, key, more);
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

async function connected(kind: keyof typeof clients = 'the 2.x client', change?, more?) {
  const scene = await setUp(change);
  const client = await connect(kind, scene.gate.url, scene.agent.key, more);
  const calling =
    (wait: string) =>
    (name: string, args = {}) => {
      vi.stubEnv('COUNTERSIGN_MCP_WAIT', wait);
      return client.callTool({ name, arguments: args });
    };
  // `callBriefly` is for a call that nobody answers, which would otherwise hold for 25 s.
  return { ...scene, client, call: calling(''), callBriefly: calling('50ms') };
}

afterEach(() => vi.unstubAllEnvs());

describe.each(Object.keys(clients))('With %s', (kind) => {
  it('a read returns at once, a retried write has one effect, a late approval reaches the agent, and a cancelled call is cancelled', async () => {
    const { client, call, callBriefly, agent, ben, target } = await connected(kind);
    await client.listTools();
    target.addDrafts(1);
    expect(JSON.parse(textOf(await call('list_drafts', { project: 'p_42' })))).toMatchObject([{ title: 'Draft 1' }]);

    const first = await callBriefly('refund_order', { ...refund, countersign_reason: 'Damaged' });
    const proposal = first.structuredContent;
    expect(first).toMatchObject({ isError: false, structuredContent: { status: 'pending', reason: 'Damaged' } });
    expect(textOf(first)).toContain(
      `${proposal.reviewUrl}; give the user that link. Call countersign_status with {"id": "${proposal.id}"}`,
    );
    expect((await callBriefly('refund_order', refund)).structuredContent.id).toBe(proposal.id);

    const status = call('countersign_status', { id: proposal.id });
    await ben.approve(proposal);

    expect(textOf(await status)).toBe('{"id":"r_1"}');
    expect((await call('refund_order', refund)).structuredContent).toMatchObject({
      id: proposal.id,
      message: expect.stringContaining('the result of an earlier call'),
      execution: { status: 'succeeded', result: { id: 'r_1' } },
    });
    expect(first.structuredContent.message).toContain('Do not call the tool again');
    expect(target.effects).toHaveLength(1);

    vi.stubEnv('COUNTERSIGN_MCP_WAIT', '');
    const errors = [];
    client.onerror = (error) => errors.push(error);
    const giveUp = new AbortController();
    const abandoned = client.request(
      { method: 'tools/call', params: { name: 'refund_order', arguments: { ...refund, order: 'o_2' } } },
      z.any(),
      { signal: giveUp.signal },
    );
    const newest = async () => (await agent.request('GET', '/api/v1/proposals')).body.data[0];
    await expect.poll(newest).toMatchObject({ status: 'pending' });
    giveUp.abort();
    await expect(abandoned).rejects.toThrow();
    await expect.poll(newest).toMatchObject({ ended: { cause: 'cancelled' } });
    await client.listTools();
    expect(errors).toEqual([]);
  });

  it('a resource or a prompt that waits for a review is cancelled with its request', async () => {
    const { url } = await startSampleServer();
    const { client, agent } = await connected(kind, (file) => {
      adding({ connections: [{ name: 'sample', kind: 'mcp', url, expose: { default: 'read' } }] })(file);
      file.policy.rules = [{ name: 'all', when: 'true', tier: 'single' }];
    });
    const errors = [];
    client.onerror = (error) => errors.push(error);
    const newest = async () => (await agent.request('GET', '/api/v1/proposals')).body.data[0];
    for (const ask of [
      (options) => client.readResource({ uri: 'test://static-text' }, options),
      (options) => client.getPrompt({ name: 'test_simple_prompt' }, options),
    ]) {
      const giveUp = new AbortController();
      const abandoned = ask({ signal: giveUp.signal });
      await expect.poll(newest).toMatchObject({ status: 'pending' });
      giveUp.abort();
      await expect(abandoned).rejects.toThrow();
      await expect.poll(newest).toMatchObject({ ended: { cause: 'cancelled' } });
    }
    await client.listTools();
    expect(errors).toEqual([]);
  });
});

describe('The MCP server', () => {
  it.each(['', '55s'])('does not answer a call that was cancelled, with a wait of "%s"', async (wait) => {
    const { gate, agent } = await setUp();
    vi.stubEnv('COUNTERSIGN_MCP_WAIT', wait);
    const headers = { authorization: `Bearer ${agent.key}`, accept: 'application/json, text/event-stream' };
    const post = (message) =>
      fetch(`${gate.url}/api/mcp`, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
    const called = post({ id: 1, method: 'tools/call', params: { name: 'refund_order', arguments: refund } });
    const newest = async () => (await agent.request('GET', '/api/v1/proposals')).body.data[0];
    await expect.poll(newest).toMatchObject({ status: 'pending' });
    await post({ method: 'notifications/cancelled', params: { requestId: 1 } });

    const reply = await called;
    expect([reply.status, await reply.text()]).toEqual([200, expect.not.stringContaining('jsonrpc')]);
    expect(await newest()).toMatchObject({ ended: { cause: 'cancelled' } });
  });

  it('ends the bridge cleanly when its client leaves in the middle of a call', async () => {
    const { gate, agent } = await setUp();
    const env = { COUNTERSIGN_KEY: agent.key };
    const bridge = spawn(process.execPath, [await commandPath(), 'mcp', '--url', gate.url], { env });
    const exited = once(bridge, 'exit');
    const params = { name: 'refund_order', arguments: refund };
    bridge.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    await expect.poll(async () => (await agent.request('GET', '/api/v1/proposals')).body.data).toHaveLength(1);
    bridge.stdin.end();
    expect(await exited).toEqual([0, null]);
  });

  it('stops waiting for a client of 2025-11-25 that has hung up, and streams only where that is needed', async () => {
    const { gate, agent } = await setUp((file) => (named(file.agents, 'janitor').limits = { waits: 1 }));
    const headers = { authorization: `Bearer ${agent.key}`, accept: 'application/json, text/event-stream' };
    const post = (params, signal?) => {
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
      return fetch(`${gate.url}/api/mcp`, { method: 'POST', headers, body, signal });
    };
    const read = { name: 'list_drafts', arguments: { project: 'p_42' } };
    const typeOf = async (params) => {
      const reply = await post(params);
      return (await reply.text(), reply.headers.get('content-type'));
    };
    expect(await typeOf(read)).toBe('application/json');
    expect(await typeOf({ ...read, _meta: { progressToken: 0, 'claudecode/toolUseId': 'a' } })).toBe(
      'application/json',
    );

    const hangUp = new AbortController();
    post({ name: 'refund_order', arguments: refund }, hangUp.signal).catch(() => {});
    const newest = async () => (await agent.request('GET', '/api/v1/proposals')).body.data[0];
    await expect.poll(newest).toMatchObject({ status: 'pending' });
    const { id } = await newest();
    const isFull = async () => (await agent.get({ id }, 0.01)).code === 'rate_limited';
    expect(await isFull()).toBe(true);
    hangUp.abort();
    await expect.poll(isFull, { timeout: 15_000 }).toBe(false);
    expect(await newest()).toMatchObject({ status: 'pending' });

    vi.stubEnv('COUNTERSIGN_MCP_WAIT', '55s');
    expect(await typeOf(read)).toBe('text/event-stream');
  });

  it('lists only what the agent is granted and the gate runs', async () => {
    const { client, call } = await connected('the 1.x client', (file) => {
      named(file.agents, 'janitor').grants = ['billing.refund', 'deploy'];
      Object.assign(named(file.operations, 'refund_order'), { requireTicket: true }).input.properties.note = true;
    });

    const { tools } = await client.listTools();

    expect(tools.map(({ name }) => name)).toEqual([
      'refund_order',
      'countersign_plan',
      'countersign_status',
      'countersign_cancel',
    ]);
    expect(tools[0].inputSchema.required).toEqual(['order', 'amount', 'countersign_ticket']);
    expect(textOf(await call('list_drafts', { project: 'p_42' }))).toContain('Refused (forbidden)');
  });

  it("carries a rejection's comment, also to a call that is sent again", async () => {
    const { call, callBriefly, ben, target } = await connected();
    const proposal = (await callBriefly('refund_order', refund)).structuredContent;
    await ben.reject(proposal, 'Wrong order');

    for (const result of [await call('countersign_status', { id: proposal.id }), await call('refund_order', refund)]) {
      expect(result).toMatchObject({ isError: true, structuredContent: { id: proposal.id, status: 'rejected' } });
      expect(textOf(result)).toContain('The reviewer said: Wrong order');
    }
    expect(target.effects).toEqual([]);
  });

  it('follows an edit, and tells the model the new arguments', async () => {
    const { call, callBriefly, ben, agent } = await connected();
    const { id, actionHash } = (await callBriefly('refund_order', refund)).structuredContent;
    const { successorId } = await editProposal(ben, {
      proposalId: id,
      actionHash,
      arguments: { ...refund, amount: 10 },
    });
    await ben.approve(await agent.get({ id: successorId }));

    const result = await call('countersign_status', { id });
    expect(textOf(result)).toMatch(/r_1.*\n.*changed your arguments.*"amount":10/);
    expect(result.structuredContent).toMatchObject({
      message: expect.stringContaining('changed your arguments'),
      editedArguments: { amount: 10 },
    });
  });

  it('makes two proposals for two keys, and cancels one', async () => {
    const { call, callBriefly } = await connected();
    const ids = [];
    for (const countersign_key of ['a', 'b', 'a'])
      ids.push((await callBriefly('refund_order', { ...refund, countersign_key })).structuredContent.id);

    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 0]);
    expect(await call('countersign_cancel', { id: ids[0] })).toMatchObject({
      isError: false,
      structuredContent: { status: 'revoked' },
    });
  });

  it('carries out a repeat of a proposal that was made over HTTP', async () => {
    const { call, agent, ben } = await connected();
    await ben.approve(await agent.propose('refund_order', refund));

    expect(textOf(await call('refund_order', refund))).toBe('{"id":"r_1"}');
  });

  it("names a bad argument, warns of an unknown outcome, and hides another agent's proposal", async () => {
    const { call, otherAgent, target } = await connected(
      undefined,
      (file) => (file.policy.defaults.irreversible = 'auto'),
    );
    const { id } = await otherAgent.propose('deploy', { service: 'web' });
    target.faults.push(() => 'drop');

    expect(textOf(await call('refund_order', { ...refund, amount: 'all' }))).toMatch(/invalid_arguments.*amount/);
    expect(await call('refund_order', refund)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('Do not repeat it') }],
    });
    for (const tool of ['countersign_status', 'countersign_cancel'])
      expect(textOf(await call(tool, { id }))).toContain('not_found');
  });

  it('gives a task to a client that declares tasks', async () => {
    const tasks = new TasksClientExtension();
    const { ben, agent, otherAgent, target } = await connected('revision 2026-07-28', undefined, {
      extensions: [tasks],
    });
    const start = async (order: string) =>
      (await tasks.callTool({ name: 'refund_order', arguments: { ...refund, order } })).task;
    const [approved, rejected, cancelled] = [await start('a'), await start('b'), await start('c')];
    expect(approved).toMatchObject({
      status: 'working',
      statusMessage: expect.stringContaining(`/proposals/${approved.taskId}`),
    });

    await ben.approve(await agent.get({ id: approved.taskId }));
    await ben.reject(await agent.get({ id: rejected.taskId }), 'Wrong order');
    await tasks.cancel(cancelled.taskId);
    const end = ({ taskId }) => tasks.waitFor(taskId, { pollIntervalMs: 50 });

    expect(await end(approved)).toMatchObject({
      status: 'completed',
      result: { isError: false, content: [{ text: '{"id":"r_1"}' }] },
    });
    expect(await end(rejected)).toMatchObject({
      status: 'completed',
      result: { isError: true, content: [{ text: expect.stringContaining('Wrong order') }] },
    });
    expect(await end(cancelled)).toMatchObject({ status: 'cancelled' });
    expect(target.effects).toHaveLength(1);
    expect((await tasks.callTool({ name: 'list_drafts', arguments: { project: 'p_42' } })).kind).toBe('result');
    await expect(tasks.get((await otherAgent.propose('deploy', { service: 'web' })).id)).rejects.toThrow(
      'Task not found',
    );
  });

  it('refuses a foreign Origin, a missing key and JSON that could be read two ways', async () => {
    const { gate, agent } = await setUp();
    const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
    const statusFor = async (more: Record<string, string>, body = ping) => {
      const headers = {
        authorization: `Bearer ${agent.key}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...more,
      };
      return (await fetch(`${gate.url}/api/mcp`, { method: 'POST', headers, body })).status;
    };

    expect(await statusFor({ origin: gate.url })).toBe(200);
    expect(await statusFor({ origin: 'https://example.com' })).toBe(403);
    expect(await statusFor({ origin: 'null' })).toBe(403);
    expect(await statusFor({ authorization: '' })).toBe(401);
    expect(await statusFor({}, ping.replace('"id":1', '"id":1,"id":2'))).toBe(400);
  });

  it('answers through the bridge when the gate is down, instead of hanging', async () => {
    await expect(connect('the stdio bridge', `http://127.0.0.1:${await freePort()}`, 'any-key')).rejects.toThrow(
      'gave no result',
    );
  });

  // The suite's other scenarios need what the gate does not pass on: logs, subscriptions, completions and requests to the client.
  it('passes the conformance suite, in front of a server that does', async () => {
    const { url: upstream } = await startSampleServer();
    const { gate, agent } = await setUp(
      adding({ connections: [{ name: 'sample', kind: 'mcp', url: upstream, expose: { default: 'read' } }] }),
    );
    // The suite cannot send a key, so this adds one, and stands in for the gate's origin.
    const proxy = createServer((request, response) => {
      const headers = { ...request.headers, authorization: `Bearer ${agent.key}` };
      if (headers.origin === url) headers.origin = gate.url;
      request.pipe(
        forward(gate.url + request.url, { method: request.method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ),
      );
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close().closeAllConnections());
    const url = `http://127.0.0.1:${proxy.address().port}`;
    const suite = [
      process.execPath,
      'node_modules/@modelcontextprotocol/conformance/dist/index.js',
      'server',
      '--url',
      `${url}/api/mcp`,
    ];

    const { out } = await runProgram(suite);

    for (const scenario of [
      'server-initialize',
      'ping',
      'tools-list',
      'server-sse-multiple-streams',
      'dns-rebinding-protection',
      ...['simple-text', 'image', 'audio', 'embedded-resource', 'mixed-content', 'error', 'with-progress'].map(
        (name) => `tools-call-${name}`,
      ),
      ...['list', 'read-text', 'read-binary', 'templates-read'].map((name) => `resources-${name}`),
      ...['list', 'get-simple', 'get-with-args', 'get-embedded-resource', 'get-with-image'].map(
        (name) => `prompts-${name}`,
      ),
    ]) {
      expect(out).toMatch(new RegExp(`✓ ${scenario}: \\d+ passed, 0 failed`));
    }
  });
});
