// npm run bench -- [--json] [--rounds N] [--only countersign,floor]: one gated action, against what people use instead.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import pg from 'pg';
import { providePostgres } from '@/scripts/commands/postgres.js';
import { type Round, type RoundResult, monotonicMs } from './contenders/contender';

const sources = {
  countersign: 'contenders/countersign',
  dbos: 'peers/dbos',
  langgraph: 'peers/langgraph',
  floor: 'contenders/floor',
};
type Name = keyof typeof sources;

const WARM_UP = { actions: 1000, concurrency: 16 };
const THROUGHPUT = { actions: 600, concurrency: 16 };
const LATENCY = { actions: 60, concurrency: 1 };

const { values: options } = parseArgs({
  options: { json: { type: 'boolean' }, rounds: { type: 'string', default: '5' }, only: { type: 'string' } },
});
const names = (Object.keys(sources) as Name[]).filter((name) => options.only?.split(',').includes(name) ?? true);
const rounds = Number(options.rounds);
if (!Number.isInteger(rounds) || rounds < 1 || names.length === 0)
  throw new Error('Give --rounds a count, and --only some contenders');

const serverUrl = await providePostgres();
if (!serverUrl) throw new Error('The benchmark needs PostgreSQL: install it, or set TEST_DATABASE_URL.');
const server = new pg.Client(serverUrl);
await server.connect();
const { fsync, version } = (
  await server.query(`SELECT current_setting('fsync') fsync, current_setting('server_version') version`)
).rows[0];

const arrivals = new Map<string, number[]>();
const counter = createServer(async (request, response) => {
  const at = monotonicMs();
  const { name } = (await json(request)) as { name: string };
  arrivals.set(name, [...(arrivals.get(name) ?? []), at]);
  response.writeHead(200, { 'content-type': 'application/json' }).end(`{"count":${arrivals.size}}`);
}).listen(0, '127.0.0.1');
await once(counter, 'listening');
const counterUrl = `http://127.0.0.1:${(counter.address() as AddressInfo).port}`;

const databaseOf = (name: Name): string => `countersign_bench_${process.pid}_${name}`;

/** Bundled as the command is, so that nothing is compiled on the fly. */
async function start(name: Name): Promise<ChildProcess> {
  // A peer finds its packages in bench/, and the others find theirs in the project.
  const home = path.join(import.meta.dirname, sources[name].startsWith('peers/') ? '.' : '..');
  const outfile = path.join(home, 'node_modules', '.cache', 'bench', `${name}.mjs`);
  const entryPoints = [path.join(import.meta.dirname, `${sources[name]}.ts`)];
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  await server.query(`CREATE DATABASE ${databaseOf(name)}`);
  const databaseUrl = Object.assign(new URL(serverUrl!), { pathname: databaseOf(name) }).href;
  const child = fork(outfile, [JSON.stringify({ databaseUrl, counterUrl })], { execArgv: [] });
  child.on('exit', (code) => code && process.exit(code));
  await once(child, 'message');
  return child;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
const tenths = (value: number): number => Math.round(value * 10) / 10;

let roundsRun = 0;
async function run(
  child: ChildProcess,
  size: Omit<Round, 'prefix'>,
): Promise<{ perSecond: number; cpuMs: number; p50Ms: number }> {
  child.send({ ...size, prefix: `r${roundsRun++}` });
  const [{ seconds, cpuMs, approvedAt }] = (await once(child, 'message')) as [RoundResult];
  const delays = Object.entries(approvedAt).map(([name, at]) => {
    if (arrivals.get(name)?.length !== 1) throw new Error(`${name} did not reach the counter exactly once`);
    return arrivals.get(name)![0]! - at;
  });
  return { perSecond: size.actions / seconds, cpuMs: cpuMs / size.actions, p50Ms: median(delays) };
}

console.log(`PostgreSQL ${version}, fsync ${fsync}; ${rounds} interleaved rounds`);
const contenders: ({ name: Name; child: ChildProcess } & Record<'perSecond' | 'cpuMs' | 'p50Ms', number[]>)[] = [];
for (const name of names) {
  const child = await start(name);
  await run(child, WARM_UP);
  contenders.push({ name, child, perSecond: [], cpuMs: [], p50Ms: [] });
}
for (let round = 1; round <= rounds; round++) {
  for (const contender of contenders) {
    const { perSecond, cpuMs } = await run(contender.child, THROUGHPUT);
    contender.perSecond.push(perSecond);
    contender.cpuMs.push(cpuMs);
    contender.p50Ms.push((await run(contender.child, LATENCY)).p50Ms);
  }
  console.log(
    `Round ${round}: ${contenders.map(({ name, perSecond }) => `${name} ${Math.round(perSecond.at(-1)!)}/s`).join(', ')}`,
  );
}
for (const { name, child } of contenders) {
  child.disconnect();
  await once(child, 'exit');
  await server.query(`DROP DATABASE ${databaseOf(name)} WITH (FORCE)`);
}

const medians = (figure: 'perSecond' | 'cpuMs' | 'p50Ms'): Record<string, number> =>
  Object.fromEntries(contenders.map((contender) => [contender.name, tenths(median(contender[figure]))]));
const [actionsPerSec, cpuMs, approveToEffectP50Ms] = [medians('perSecond'), medians('cpuMs'), medians('p50Ms')];
console.table({
  'actions/s': actionsPerSec,
  'approve to effect, p50 ms': approveToEffectP50Ms,
  'Node CPU ms/action': cpuMs,
});
if (!options.only) {
  const throughput = actionsPerSec.countersign! / Math.max(actionsPerSec.dbos!, actionsPerSec.langgraph!);
  const latency = approveToEffectP50Ms.countersign! / approveToEffectP50Ms.dbos!;
  console.log(
    `Countersign: ${throughput.toFixed(2)} times the faster peer's actions/s, ${latency.toFixed(2)} times DBOS's p50`,
  );
}
if (options.json) console.log(JSON.stringify({ actionsPerSec, approveToEffectP50Ms }));
process.exit(0);
