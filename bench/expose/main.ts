// npm run bench -- expose [--calls N]: what the gate adds to one read of a server of 100 tools, beside a bare proposal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { freePort } from '@/scripts/commands/free-port.js';
import { AGENT_KEY, startFreshGate } from '../scale/built-gate';
import { finish, percentile, readSizes, report, timeMs } from '../scale/figures';
import { startTarget } from '../scale/target';

const { calls } = readSizes({ calls: 300 });
const command = { command: process.execPath, args: [path.join(import.meta.dirname, 'server.js')] };
process.env.COUNTERSIGN_MCP_COMMANDS = JSON.stringify({ hundred: command });

const port = await freePort();
const remote = spawn(command.command, [...command.args, String(port)], { stdio: ['ignore', 'pipe', 'inherit'] });
process.on('exit', () => remote.kill());
await once(remote.stdout, 'data');
const urlOf = (kind: string): URL => new URL(`http://127.0.0.1:${port}/${kind}`);

const gate = await startFreshGate((await startTarget()).url, {
  connections: [
    { name: 'local', kind: 'mcp', command: 'hundred', expose: { read: ['get_*'] } },
    ...['session', 'stateless'].map((name) => ({
      name,
      kind: 'mcp',
      url: urlOf(name).href,
      expose: { read: ['get_*'], prefix: `${name}_` },
    })),
  ],
});

async function reader(transport: Transport, name: string): Promise<(n: number) => Promise<void>> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  return async (n) => {
    const { content } = await client.callTool({ name, arguments: { id: `r_${n}` } });
    if (content[0]?.type !== 'text' || content[0].text !== `r_${n}`)
      throw new Error(`${name} gave ${JSON.stringify(content)}`);
  };
}

const lister = new Client({ name: 'bench', version: '1' });
await lister.connect(new StreamableHTTPClientTransport(urlOf('stateless')));

const headers = { authorization: `Bearer ${AGENT_KEY}` };
const toGate = (): Transport =>
  new StreamableHTTPClientTransport(new URL('/api/mcp', gate.url), { requestInit: { headers } });
const kinds = {
  proposal: (n: number) => gate.propose('deploy', { service: `s_${n}` }),
  stdio: await reader(new StdioClientTransport(command), 'get_7'),
  stdioGated: await reader(toGate(), 'get_7'),
  session: await reader(new StreamableHTTPClientTransport(urlOf('session')), 'get_7'),
  sessionGated: await reader(toGate(), 'session_get_7'),
  stateless: await reader(new StreamableHTTPClientTransport(urlOf('stateless')), 'get_7'),
  statelessGated: await reader(toGate(), 'stateless_get_7'),
  list: () => lister.listTools(undefined, { cacheMode: 'bypass' }),
};

// In turns, so that every kind meets the same noise. The first half warms up.
const times = new Map(Object.keys(kinds).map((kind) => [kind, [] as number[]]));
for (let n = 0; n < 2 * calls; n++) {
  for (const [kind, call] of Object.entries(kinds)) times.get(kind)!.push(await timeMs(() => call(n)));
}
const median = (kind: string): number => percentile(times.get(kind)!.slice(calls), 50);

report('A bare proposal, p50 ms', median('proposal'));
const ways = { stdio: 'over stdio', session: 'in an HTTP session', stateless: 'over stateless HTTP' };
for (const [kind, way] of Object.entries(ways)) {
  const added = median(`${kind}Gated`) - median(kind);
  report(`A read ${way} without the gate, p50 ms`, median(kind));
  report('  What the gate adds, ms', added);
  report('  As a multiple of a bare proposal', added / median('proposal'), 2);
}
// Over HTTP word of a changed tool may not arrive, so the gate asks before every call.
report('  Of which listing the tools, ms', median('list'));
await gate.stop();
finish();
