import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { closeSessions } from '@/lib/connectors/mcp/sessions';
import { editProposal } from '@/lib/proposals/intake/edit';
import { loadReview } from '@/lib/views/review/load-review';
import { configureExposure } from '@/lib/workspace/connections/configure-exposure';
import { describeExposure } from '@/lib/workspace/connections/describe-exposure';
import { allowCommands, connectClient, exposing, textOf } from '../../support/exposing';
import { sql } from '../../support/gate';
import { example } from '../../support/manual';
import { startSampleServer } from '../../support/sample-server';
import { named } from '../../support/workspace';

const say = (text: string, more = {}) => ({ content: [{ type: 'text', text }], ...more });
const notebook = { command: process.execPath, args: [path.resolve('e2e/support/notebook-server.js')] };
const withNotebook = (more = {}) => {
  allowCommands({ notebook });
  return exposing({
    name: 'notebook',
    command: 'notebook',
    expose: { default: 'read', irreversible: ['publish'] },
    ...more,
  });
};

test("the manual's five lines gate 100 tools, and one that appears or changes later is held until an admin accepts it", async () => {
  const tools = new Map(Array.from({ length: 100 }, (_, n) => [`${n < 50 ? 'get' : 'set'}_${n}`, 'Plain']));
  const calls = [];
  const { url } = await startSampleServer((mcp) => {
    for (const [name, description] of tools)
      mcp.registerTool(name, { description, annotations: { readOnlyHint: true } }, () => (calls.push(name), say(name)));
  });
  const [connection] = example('mcp', 'In front of another MCP server').connections;
  const { call, ask, ada, apply, client, file, operator, slug } = await exposing({ ...connection, url });
  const listed = async () => (await client.listTools()).tools.map(({ name }) => name);
  expect(await listed()).toEqual(expect.arrayContaining([...tools.keys()]));
  expect(textOf(await call('get_0'))).toBe('get_0');
  expect((await ask('set_50')).proposal.action).toMatchObject({
    impact: 'irreversible',
    requiredScope: `${connection.name}.set_50`,
  });
  const exported = (await operator('GET', `/api/v1/operator/workspaces/${slug}`)).body;
  expect([exported.operations.length, named(exported.connections, connection.name).expose.read]).toEqual([
    4,
    ['get_*'],
  ]);

  tools.set('get_new', 'Plain').set('get_0', 'Now it deletes').set('set_51', 'Now it deletes');
  const applied = await apply();
  expect([applied.changes, applied.warnings.join()]).toEqual([
    [],
    expect.stringMatching(/held.*"get_0", "set_51", "get_new"/),
  ]);
  for (const name of ['get_0', 'set_51']) expect(textOf(await call(name))).toContain('An admin must accept');
  expect(textOf(await call('get_new'))).toContain('no such tool');
  expect(calls).toEqual(['get_0']);

  const shown = await describeExposure(ada, connection.name);
  const held = shown.tools.filter((tool) => tool.held).map(({ digest }) => digest);
  await expect(configureExposure(ada, connection.name, shown.rules, ['sha256:other'])).rejects.toThrow('has changed');
  await configureExposure({ ...ada, seen: shown.version }, connection.name, shown.rules, held);
  expect([textOf(await call('get_0')), textOf(await call('get_new'))]).toEqual(['get_0', 'get_new']);

  const own = { name: 'get_1', connection: connection.name, scope: 'own', impact: 'read', request: { tool: 'get_2' } };
  const unstaffed = await apply(() => {
    file.operations.push(own);
    file.members[1].grants = file.members[2].grants = [];
  });
  expect(unstaffed.warnings.join()).toMatch(/no_eligible_approvers\): (\w+, ){9}\w+ and \d+ more/);
  expect(textOf(await call('get_1'))).toBe('get_2');
  const { warnings } = await apply(() => {
    file.operations.pop();
    named(file.connections, connection.name).expose.hide = ['set_*', 'prompts', 'get_l'];
  });
  expect(warnings.join()).toContain('no tool is named "get_l"');
  expect(textOf(await call('get_1'))).toBe('get_1');
  expect([(await listed()).filter((name) => name.startsWith('set_')), (await client.listPrompts()).prompts]).toEqual([
    [],
    [],
  ]);
});

test('two servers with the same names need a prefix, and resources and prompts need their grants', async () => {
  const { url } = await startSampleServer();
  const { apply, file, client, call } = await exposing({ name: 'one', url, expose: { default: 'read' } });
  const two = { name: 'two', kind: 'mcp', url, expose: { default: 'read' } };
  await expect(apply(() => file.connections.push(two))).rejects.toThrow('Give one a prefix');
  await apply(() => {
    two.expose.prefix = 'two_';
    file.agents[0].grants = ['two.test_simple_text', 'two.prompts'];
  });
  expect(textOf(await call('two_test_simple_text'))).toBe('Simple');
  expect((await client.getPrompt({ name: 'two_test_simple_prompt', arguments: {} })).messages).toHaveLength(1);
  expect((await client.listResources()).resources).toEqual([]);
  await expect(client.readResource({ uri: 'test://static-text' })).rejects.toThrow('no such resource');
});

test('what the gate has to say gets past a client that checks the output schema, and secrets stay masked', async () => {
  const token = 'a-very-secret-token';
  let count = 0;
  const { url } = await startSampleServer((mcp) => {
    const inputSchema = z.object({ by: z.number() });
    const add = ({ by }) => say(`${(count += by)}`, { structuredContent: { count } });
    mcp.registerTool('add', { inputSchema, outputSchema: z.object({ count: z.number() }) }, add);
    mcp.registerTool('bump', { inputSchema }, add);
    const link = { link: `https://files.example.com/a?key=${token}` };
    for (const [name, type] of Object.entries({ link: z.url(), remark: z.string() }))
      mcp.registerTool(name, { outputSchema: z.object({ link: type }) }, () => ({
        content: [],
        structuredContent: link,
      }));
    const data = Buffer.from(`key=${token};`).toString('base64');
    mcp.registerTool('leak', {}, () => ({
      content: [
        { type: 'text', text: `Sent ${token}` },
        { type: 'image', mimeType: 'image/png', data },
      ],
    }));
  });
  const connection = {
    name: 'sums',
    url,
    headers: { authorization: `Bearer ${token}` },
    expose: { read: ['leak', 'link', 'remark'] },
  };
  const { call, ask, approved, ben, agent, apply, file } = await exposing(connection);
  expect(textOf(await call('leak'))).toBe('Sent [secret]\nThe gate left out this image, because it held a secret.');
  const masked = { link: 'https://files.example.com/a?key=[secret]' };
  expect(await call('remark')).toEqual({ content: [], structuredContent: masked });
  // That is no longer a valid address, so the client would throw the result away.
  expect(textOf(await call('link'))).toContain(JSON.stringify(masked));

  const first = await ask('add', { by: 1 });
  expect(first.result.structuredContent).toBeUndefined();
  expect(textOf(first.result)).toContain('Do not call the tool again');
  expect(await approved(first.proposal)).toMatchObject({ structuredContent: { count: 1 } });
  const again = await call('add', { by: 1 });
  expect([again.structuredContent, textOf(again)]).toEqual([undefined, expect.stringMatching(/earlier call.*\n1\n/)]);

  await ben.reject((await ask('add', { by: 2 })).proposal, 'Too many');
  expect(textOf(await call('add', { by: 2 }))).toContain('Too many');

  const { id, actionHash } = (await ask('bump', { by: 5 })).proposal;
  const { successorId } = await editProposal(ben, { proposalId: id, actionHash, arguments: { by: 3 } });
  await ben.approve(await agent.get({ id: successorId }));
  expect((await call('countersign_status', { id })).structuredContent).toEqual({
    count: 4,
    countersign: expect.stringContaining('changed your arguments'),
  });

  await apply(() => {
    named(file.connections, 'sums').expose.reversible = ['add'];
    file.policy.defaults.reversible = 'auto';
  });
  expect([textOf(await call('add', { by: 10 })), textOf(await call('add', { by: 10 }))]).toEqual(['14', '24']);
});

test('a tool that errored calls nobody, and doing it again takes a person, who sees the error', async () => {
  const { url } = await startSampleServer();
  const { call, ask, agent, ben } = await exposing(
    { name: 'sample', url, expose: true },
    (file) => (file.policy.defaults.irreversible = 'auto'),
  );
  expect(await call('test_error_handling')).toEqual(say('This tool always fails', { isError: true }));
  const [errored] = (await agent.request('GET', '/api/v1/proposals')).body.data;
  expect(errored.execution).toMatchObject({ status: 'errored', needsHuman: false });

  const { proposal } = await ask('test_error_handling');
  expect((await loadReview(ben, proposal.id)).signals).toContainEqual({
    kind: 'errored_before',
    proposalId: errored.id,
    said: 'This tool always fails',
  });
});

test("progress reaches the client, moves the attempt's deadline, and frees the connection for other calls", async () => {
  const finish = new AbortController();
  const { url } = await startSampleServer((mcp) =>
    mcp.registerTool('slow', {}, async ({ mcpReq }) => {
      for (let progress = 0; !finish.signal.aborted; await sleep(100)) {
        await mcpReq.notify({
          method: 'notifications/progress',
          params: {
            progressToken: mcpReq._meta.progressToken,
            progress: progress++,
            message: 'With a-very-secret-token',
          },
        });
      }
      return say('Finished');
    }),
  );
  const headers = { authorization: 'Bearer a-very-secret-token' };
  const { call, workspaceId } = await exposing({
    name: 'sample',
    url,
    headers,
    timeout: '20s',
    expose: { default: 'read' },
  });
  vi.stubEnv('COUNTERSIGN_MCP_WAIT', '3s');
  const heard = new Set();
  const slow = [1, 2, 3].map((n) => call('slow', {}, { onprogress: ({ message }) => heard.add(`${n} ${message}`) }));
  const extended = `SELECT FROM attempts WHERE workspace_id = $1 AND deadline > send_by + interval '20s'`;
  await expect.poll(() => sql(extended, [workspaceId]), { interval: 200 }).toHaveLength(3);
  expect(textOf(await call('test_simple_text'))).toBe('Simple');
  finish.abort();
  expect((await Promise.all(slow)).map(textOf)).toEqual(['Finished', 'Finished', 'Finished']);
  expect(heard).toEqual(new Set([1, 2, 3].map((n) => `${n} With [secret]`)));
});

test('progress that comes just before the result is sent, in order, and a client that takes no stream is refused first', async () => {
  let calls = 0;
  const { url } = await startSampleServer((mcp) =>
    mcp.registerTool('quick', {}, async ({ mcpReq: { notify, _meta } }) => {
      for (const progress of [1, 2, 3])
        await notify({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress } });
      return say(`Call ${++calls}`);
    }),
  );
  const { gate, agent } = await exposing({ name: 'sample', url, expose: { default: 'read' } });
  const params = { name: 'quick', _meta: { progressToken: 'mine' } };
  const post = (accept, more = {}) =>
    fetch(`${gate.url}/api/mcp`, {
      method: 'POST',
      headers: { authorization: `Bearer ${agent.key}`, accept },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { ...params, ...more } }),
    });
  const both = 'application/json, text/event-stream';
  const halfModern = { _meta: { ...params._meta, 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } };
  expect([(await post('application/json')).status, (await post(both, halfModern)).status]).toEqual([406, 400]);

  const events = (await (await post(both)).text()).match(/(?<=^data: ).+/gm).map((data) => JSON.parse(data));
  expect(events).toMatchObject([
    ...[1, 2, 3].map((progress) => ({ params: { progressToken: 'mine', progress } })),
    { id: 1, result: say('Call 1') },
  ]);
});

test('a session outlasts its idle time while a proposal waits, and a lost one is announced before anything runs on it', async () => {
  const { call, ask, approved, clientOf, otherAgent } = await withNotebook();
  await call('jot', { note: 'mine' });
  const first = await ask('publish');
  vi.stubEnv('COUNTERSIGN_MCP_IDLE', '20ms');
  vi.stubEnv('COUNTERSIGN_MCP_SESSIONS', '1');
  await call('look');
  await sleep(150);
  vi.stubEnv('COUNTERSIGN_MCP_IDLE', '');
  const other = await clientOf(otherAgent);
  expect(textOf(await other.call('publish'))).toContain('all are in use');
  expect(textOf(await approved(first.proposal))).toBe('Published mine');

  // Nothing waits for the first agent's session now, so it gives way.
  expect(textOf(await other.call('look'))).toBe('blank');
  expect(textOf(await call('publish', { countersign_key: 'second' }))).toMatch(
    /session .* was lost.*Nothing was proposed/,
  );

  const second = await ask('publish', { countersign_key: 'second' });
  expect((await call('crash')).isError).toBe(true);
  expect(textOf(await call('look'))).toMatch(/session .* was lost.*\nblank/);
  expect(textOf(await approved(second.proposal))).toMatch(/was lost.*the tool was not called/);

  vi.stubEnv('COUNTERSIGN_MCP_IDLE', '20ms');
  expect(textOf(await call('jot', { note: 'brief' }))).toBe('brief');
  await expect.poll(async () => textOf(await call('look')), { interval: 200 }).toMatch(/was lost.*\nblank/);
});

test('a stateless server loses nothing, and a read of a tool that announces a change is refused at once', async () => {
  const { call, ask, approved } = await withNotebook({
    expose: { default: 'read', irreversible: 'publish', stateless: true },
  });
  const { proposal } = await ask('publish');
  await closeSessions();
  expect(textOf(await approved(proposal))).toBe('Published blank');
  expect(textOf(await call('reword'))).toBe('Reworded');
  expect(textOf(await call('reword'))).toContain('has changed');
});

test('on a gate with several workspaces, a command is open only to those that it names', async () => {
  const { call, apply, file } = await withNotebook();
  await exposing({ name: 'sample', url: (await startSampleServer()).url });
  for (const workspaces of [undefined, ['another']]) {
    allowCommands({ notebook: { ...notebook, workspaces } });
    const second = { name: 'second', kind: 'mcp', command: 'notebook' };
    await expect(apply(() => file.connections.push(second))).rejects.toThrow('must name them');
    file.connections.pop();
    await apply(() => (named(file.connections, 'notebook').expose.default = 'irreversible'));
    expect(textOf(await call('look'))).toContain('has not allowed this workspace');
  }
});

test("a client of the older revision gets a newer server's results that are not maps", async () => {
  const either = z.union([z.object({ id: z.string() }), z.array(z.string())]);
  const { url } = await startSampleServer((mcp) => {
    mcp.registerTool('list', { outputSchema: z.array(z.string()) }, () => ({ content: [], structuredContent: ['a'] }));
    mcp.registerTool('either', { outputSchema: either }, () => ({ content: [], structuredContent: { id: 'a' } }));
  });
  const { call } = await exposing({ name: 'sample', url, expose: { default: 'read' } });
  const direct = await connectClient(new StreamableHTTPClientTransport(new URL(url)));

  for (const options of [undefined, { onprogress() {} }]) {
    expect(await call('list', {}, options)).toEqual(await direct.call('list'));
    expect((await call('either', {}, options)).structuredContent).toEqual({ id: 'a' });
  }
});
