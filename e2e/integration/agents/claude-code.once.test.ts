import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findShippedPack } from '@/lib/operations/packs/shipped-packs';
import { editProposal } from '@/lib/proposals/intake/edit';
import { listHistory } from '@/lib/views/history/list-history';
import { allowKind, offerAllowance } from '@/lib/workspace/policy/allow-kind';
import { Countersign } from '@/sdk/typescript/src';
import { gateHook } from '@/sdk/typescript/src/claude';
import { commandPath, runProgram } from '../../support/command';
import { sql } from '../../support/gate';
import { setUp } from '../../support/scene';

async function inProject(change = (_file) => {}) {
  const scene = await setUp((file) => {
    file.agents[0].grants.push('coding.*');
    file.packs = [{ use: 'claude-code' }];
    file.policy.exceptions.push(findShippedPack('claude-code').exception);
    change(file);
  });
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'coding-')));
  const project = path.join(root, 'app');
  mkdirSync(path.join(project, '.git'), { recursive: true });
  writeFileSync(path.join(project, '.git/HEAD'), 'ref: refs/heads/main\n');
  vi.stubEnv('CLAUDE_PROJECT_DIR', project);
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(root, { recursive: true })));

  const sdk = new Countersign({ url: scene.gate.url, key: scene.agent.key });
  let calls = 0;
  /** One call from start to end, approved if it waits. */
  const call = async (tool_name, tool_input, after = {}, meanwhile = () => {}) => {
    let waited = false;
    const hook = gateHook(sdk, {
      onPending: (proposal) => ((waited = true), meanwhile(), scene.ada.approve(proposal)),
    });
    const event = { session_id: 's', cwd: project, tool_use_id: `toolu_${++calls}`, tool_name, tool_input };
    const { hookSpecificOutput: verdict } = await hook({ ...event, hook_event_name: 'PreToolUse' });
    if (verdict.permissionDecision === 'allow') await hook({ ...event, hook_event_name: 'PostToolUse', ...after });
    return { waited, verdict, ...(await sdk.get((await sdk.list()).data[0].id)) };
  };
  return { ...scene, sdk, root, project, call };
}

test('routine calls pass, end as Claude Code said, lock nothing, and stay out of History', async () => {
  const { call, project, ada } = await inProject();
  const input = { command: 'npm test', description: 'Run the tests' };

  const red = await call('Bash', input, { hook_event_name: 'PostToolUseFailure' });
  expect(red).toMatchObject({ waited: false, reason: 'Run the tests', execution: { status: 'errored' } });
  expect(red.verdict.updatedInput).toEqual(input);
  expect(red.action.arguments).toEqual({
    command: 'npm test',
    _context: { folder: project, project, branch: 'main', home: expect.any(String) },
  });
  expect(await call('Bash', input)).toMatchObject({ waited: false, execution: { status: 'succeeded' } });
  expect((await call('Bash', input, { tool_response: { backgroundTaskId: 'b1' } })).execution.status).toBe('started');

  const asked = await call('AskUserQuestion', { questions: [] }, { tool_input: { questions: [], answers: {} } });
  expect([asked.waited, asked.verdict.updatedInput, asked.execution.status]).toEqual([false, undefined, 'succeeded']);
  const unknown = await call('mcp__db__query', { description: 'an argument' });
  expect(unknown).toMatchObject({ waited: true, verdict: { updatedInput: { description: 'an argument' } } });

  expect((await listHistory(ada, {})).rows.map(({ id }) => id)).toEqual([unknown.id]);
  expect((await listHistory(ada, { routine: 'show' })).rows).toHaveLength(5);
});

test('allowing a kind lets that push through, and nothing worse, nothing unread and no other project', async () => {
  const { call, ada, root } = await inProject();
  const waits = async (command: string) => (await call('Bash', { command })).waited;
  const push = await call('Bash', { command: 'git push origin topic' });
  const offer = await offerAllowance(ada, push.id);
  expect(offer.limits).toContain('Only “git push”, beside what is routine');
  await allowKind({ ...ada, seen: offer.seen }, push.id, 5);

  expect(await waits('npm test && git push origin topic')).toBe(false);
  for (const worse of ['git push -f origin topic', 'git push origin :topic', 'git push; npm publish', 'git push; rm a'])
    expect(await waits(worse), worse).toBe(true);
  const unread = await call('Bash', { command: 'git push; ./ship.sh' });
  expect([unread.waited, await offerAllowance(ada, unread.id)]).toEqual([true, null]);
  vi.stubEnv('CLAUDE_PROJECT_DIR', root);
  expect(await waits('git push origin topic')).toBe(true);
});

test('a write shows what it replaces, but never a secret, and follows links', async () => {
  const { call, root, project } = await inProject();
  const [notes, secret] = [path.join(root, 'notes.txt'), path.join(project, '.env')];
  writeFileSync(notes, 'old');
  writeFileSync(secret, 'KEY=hunter2');
  symlinkSync(notes, path.join(project, 'link'));
  symlinkSync(path.join(root, 'missing'), path.join(project, 'dangling'));

  const linked = await call('Write', { file_path: path.join(project, 'link'), content: 'new' });
  expect(linked).toMatchObject({ waited: true, summary: `Write ${notes}` });
  expect(linked.action.resources).toMatchObject([{ before: { text: 'old' }, after: { text: 'new' } }]);
  expect((await call('Write', { file_path: path.join(project, 'dangling'), content: '' })).waited).toBe(true);
  expect(JSON.stringify(await call('Write', { file_path: secret, content: '' }))).not.toContain('hunter2');

  const overtaken = await call('Write', { file_path: notes, content: 'new' }, {}, () => writeFileSync(notes, 'newer'));
  expect(overtaken).toMatchObject({ verdict: { permissionDecision: 'deny' }, execution: { status: 'failed' } });
});

test('an admin’s own Bash that takes only the tool’s input still gets just that', async () => {
  const input = { type: 'object', additionalProperties: false, properties: { command: {}, description: {} } };
  const { call, sdk } = await inProject((file) =>
    file.operations.push({ name: 'Bash', scope: 'deploy', impact: 'read', input }),
  );
  const given = { command: 'ls', description: 'List' };
  expect((await call('Bash', given)).action.arguments).toEqual(given);
  const again = {
    hook_event_name: 'PreToolUse',
    session_id: 's',
    tool_use_id: 'toolu_1',
    tool_name: 'Bash',
    tool_input: given,
  };
  expect((await gateHook(sdk)(again)).hookSpecificOutput.permissionDecisionReason).toContain('permitted once already');
});

test('an admin’s own operation is not passed over for the pack’s because the agent lacks its grant', async () => {
  const { sdk } = await inProject((file) =>
    file.operations.push({ name: 'TodoWrite', scope: 'other', impact: 'irreversible', input: { type: 'object' } }),
  );
  const event = { hook_event_name: 'PreToolUse', session_id: 's', tool_name: 'TodoWrite', tool_input: { todos: [] } };
  expect((await gateHook(sdk)(event)).hookSpecificOutput.permissionDecisionReason).toContain('grant');
});

test.each([
  ['Bash', { command: 'rm -rf src' }, (args) => ({ ...args, _context: { ...args._context, folder: '/elsewhere' } })],
  ['mcp__db__read', {}, (args) => ({ ...args, tool: 'mcp__db__other' })],
])('an edit of %s that the hook cannot carry out is not allowed', async (tool_name, tool_input, change) => {
  const { sdk, ada, project } = await inProject();
  const onPending = (proposal) => {
    const { id: proposalId, actionHash, action, editedBy } = proposal;
    if (editedBy) return ada.approve(proposal);
    return editProposal(ada, { proposalId, actionHash, arguments: change(action.arguments) });
  };
  const event = { hook_event_name: 'PreToolUse', session_id: 's', cwd: project, tool_name, tool_input };
  const { hookSpecificOutput: verdict } = await gateHook(sdk, { onPending })(event);
  expect(verdict).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('cannot do'),
  });
  expect((await sdk.list()).data[0].execution.status).toBe('failed');
});

test('rehearse counts what would pass, wait and be denied, spends budgets, and stores nothing', async () => {
  const { root, slug, gate, workspaceId } = await inProject((file) => {
    file.policy.exceptions = [{ ...file.policy.exceptions[0], budget: { per: '24h', actions: 2 } }];
    file.policy.rules.push({ name: 'no-secrets', when: "'secrets' in labels", deny: true });
  });
  const line = (command: string, id: number, day = 1) =>
    JSON.stringify({
      type: 'assistant',
      cwd: '/home/dev/app',
      timestamp: `2026-03-0${day}T10:00:00Z`,
      message: {
        content: [{ type: 'text' }, { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: { command } }],
      },
    });
  const commands = ['npm test', 'make', 'cargo test', 'git push', 'git push -u origin a', 'cat .env'];
  const lines = [
    ...commands.map((command, id) => line(command, id)),
    line('npm test', 0),
    line('make', 9, 3),
    '{"cut',
    line('ls', 10).replace('"name":"Bash",', ''),
  ];
  writeFileSync(path.join(root, 'session.jsonl'), `\uFEFF${lines.join('\r\n')}`);
  const events = () => sql('SELECT count(*) FROM events WHERE workspace_id = $1', [workspaceId]);
  const before = await events();

  const { out, err } = await runProgram(
    [process.execPath, await commandPath(), 'rehearse', slug, root, '--agent', 'janitor'],
    {
      env: { COUNTERSIGN_URL: gate.url, COUNTERSIGN_OPERATOR_TOKEN: gate.operatorToken },
    },
  );
  expect(err).toContain('left out 1 of 10 lines, from line 9');
  expect(err).toContain('left out 1 call with no tool name or no input, from line 10');
  expect(out).toMatch(/^7 calls.*\n +3 would pass.*\n +3 would wait.*\n +1 would be denied/);
  expect(out).toMatch(/2 git push, as in: Push.*\n +1 The budget of routine-coding is spent/);
  expect(await events()).toEqual(before);
});
