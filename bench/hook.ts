// How long the hook takes for a routine call, against starting Node and doing nothing.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { findShippedPack } from '@/lib/operations/packs/shipped-packs';
import type { ProposalPage } from '@/lib/proposals/read-proposals';
import { AGENT_KEY, OPERATOR_TOKEN, startFreshGate } from './scale/built-gate';
import { finish, percentile, report } from './scale/figures';

const WARM_UP = 20;
const ROUNDS = 100;
const COMMAND = path.join(import.meta.dirname, '../bin/countersign.js');
const project = path.join(import.meta.dirname, '..');

const tools = {
  Bash: { command: 'git status --short && npm test 2>&1 | tail -5', description: 'Run the tests' },
  Read: { file_path: path.join(project, 'package.json') },
  TodoWrite: { todos: [{ content: 'Run the tests', status: 'pending', activeForm: 'Running the tests' }] },
};

const gate = await startFreshGate('http://127.0.0.1:1');
const workspace = `${gate.url}/api/v1/operator/workspaces/bench`;
const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'application/json' };
const file = (await (await fetch(workspace, { headers })).json()) as { agents: object[]; policy: object };
const applied = await fetch(workspace, {
  method: 'PUT',
  headers,
  body: JSON.stringify({
    agents: file.agents.map((agent) => ({ ...agent, grants: ['coding.*'] })),
    packs: [{ use: 'claude-code' }],
    policy: { ...file.policy, exceptions: [findShippedPack('claude-code')!.exception] },
  }),
});
if (!applied.ok) throw new Error(await applied.text());

function timeNode(args: string[], input = ''): number {
  // Extra certificates slow every start of Node, which would flatter the ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, COUNTERSIGN_URL: gate.url, COUNTERSIGN_KEY: AGENT_KEY };
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { input, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return performance.now() - start;
}

// Taken in turn, so that a busy moment slows them all alike.
const times: Record<string, number[]> = {};
for (let round = -WARM_UP; round < ROUNDS; round++) {
  const note = (name: string, ms: number): unknown => round >= 0 && (times[name] ??= []).push(ms);
  note('node -e 0', timeNode(['-e', '0']));
  for (const [tool, input] of Object.entries(tools)) {
    for (const event of ['PreToolUse', 'PostToolUse']) {
      const use = {
        session_id: 'bench',
        cwd: project,
        tool_use_id: `toolu_${round}`,
        tool_name: tool,
        tool_input: input,
      };
      note(`${tool}, ${event}`, timeNode([COMMAND, 'hook'], JSON.stringify({ hook_event_name: event, ...use })));
    }
  }
}
const { data } = (await gate.call('GET', '?limit=1000')) as unknown as ProposalPage;
const succeeded = data.filter(({ execution }) => execution?.status === 'succeeded').length;
if (succeeded !== (WARM_UP + ROUNDS) * Object.keys(tools).length) throw new Error(`${succeeded} calls are on record`);
await gate.stop();

const { 'node -e 0': bare, ...hooks } = times;
report('node -e 0, p50 ms', percentile(bare!, 50));
for (const [name, list] of Object.entries(hooks)) {
  report(`${name}, p50 ms`, percentile(list, 50));
  report('  As a multiple', percentile(list, 50) / percentile(bare!, 50), 2);
}
finish();
