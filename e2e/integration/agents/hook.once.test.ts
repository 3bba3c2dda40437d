import { describe, expect, it, vi } from 'vitest';
import { editProposal } from '@/lib/proposals/intake/edit';
import { pauseAgent } from '@/lib/workspace/agents/pause-agent';
import { Countersign } from '@/sdk/typescript/src';
import { gateHook } from '@/sdk/typescript/src/claude';
import { freePort } from '@/scripts/commands/free-port.js';
import { commandPath, runProgram } from '../../support/command';
import { startRelay } from '../../support/relay';
import { setUp } from '../../support/scene';
import { named } from '../../support/workspace';

const event = (more = {}) => ({
  hook_event_name: 'PreToolUse',
  session_id: 'session-1',
  tool_use_id: 'toolu_1',
  tool_name: 'deploy',
  tool_input: { service: 'web' },
  ...more,
});

const unreviewed = (file) => (file.policy.defaults.reversible = 'auto');

async function hooked(change?) {
  const scene = await setUp(change);
  const sdk = new Countersign({ url: scene.gate.url, key: scene.agent.key });
  const proposals = async () => (await sdk.list()).data;
  const command = async (input: unknown, { args = [], env = {}, signal = undefined } = {}) =>
    runProgram([process.execPath, await commandPath(), 'hook', ...args], {
      signal,
      input: typeof input === 'string' ? input : JSON.stringify(input),
      env: { COUNTERSIGN_URL: scene.gate.url, COUNTERSIGN_KEY: scene.agent.key, ...env },
    });
  const pending = async () => {
    await expect.poll(proposals).toContainEqual(expect.objectContaining({ status: 'pending' }));
    return (await proposals())[0];
  };
  return { ...scene, sdk, proposals, command, pending };
}

describe('countersign hook', () => {
  it("allows a call as a reviewer edited it, and reports it after the tool's run", async () => {
    const { command, pending, ben, proposals } = await hooked();
    const asked = command(event());
    const { id, actionHash } = await pending();
    await editProposal(ben, { proposalId: id, actionHash, arguments: { service: 'canary' } });
    await ben.approve(await pending());

    const { code, out, err } = await asked;
    expect([code, err]).toEqual([0, expect.stringContaining(`/proposals/${id}`)]);
    const verdict = JSON.parse(out).hookSpecificOutput;
    expect(verdict).toMatchObject({
      permissionDecision: 'allow',
      updatedInput: { service: 'canary' },
      additionalContext: expect.stringContaining('canary'),
    });

    expect((await command(event({ hook_event_name: 'PostToolUse', tool_input: verdict.updatedInput }))).code).toBe(0);
    expect((await proposals())[0].execution.status).toBe('succeeded');
  });

  it("blocks a rejected call with the reviewer's comment", async () => {
    const { command, pending, ben } = await hooked();
    const asked = command(event());
    await ben.reject(await pending(), 'Not on a Friday');

    expect(await asked).toEqual({
      code: 2,
      out: '',
      err: expect.stringContaining('The reviewer said: Not on a Friday'),
    });
  });

  it('waits through a gate that is away for longer than its retries, and takes the proposal back when stopped', async () => {
    const { command, gate, pending, proposals } = await hooked();
    const relay = await startRelay(gate.url);
    let drops = 0;
    const drop = () => (++drops < 6 ? (relay.on('?wait=', drop), 'drop') : undefined);
    relay.on('?wait=', drop);
    const stop = new AbortController();
    void command(event(), { env: { COUNTERSIGN_URL: relay.url }, args: ['--wait', '9m'], signal: stop.signal });
    await pending();
    await expect.poll(() => drops).toBe(6);

    stop.abort();
    await expect.poll(proposals).toMatchObject([{ ended: { cause: 'cancelled' } }]);
  });

  it('blocks on every failure of its own', async () => {
    const { command } = await hooked();
    const failures = {
      'no such operation': command(event({ tool_name: 'Bash' })),
      COUNTERSIGN_KEY: command(event(), { env: { COUNTERSIGN_KEY: '' } }),
      JSON: command('{"hook_event_name":'),
      'too large to keep exactly': command(JSON.stringify(event()).replace('"web"', '9007199254740993')),
      'unknown option': command(event(), { args: ['--wiat', '1m'] }),
      ECONNREFUSED: command(event(), { env: { COUNTERSIGN_URL: `http://127.0.0.1:${await freePort()}` } }),
    };

    for (const [cause, run] of Object.entries(failures))
      expect(await run).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) });
  });
});

describe('gateHook', () => {
  const decisionOf = ({ hookSpecificOutput }) => hookSpecificOutput.permissionDecision;

  it('allows one of 20 askings of an approved call, and not another call with its id', async () => {
    const { sdk, ben, pending } = await hooked();
    const askings = Array.from({ length: 20 }, async () => {
      const decision = decisionOf(await gateHook(sdk)(event()));
      if (decision === 'allow') await gateHook(sdk)(event({ hook_event_name: 'PostToolUse' }));
      return decision;
    });
    await ben.approve(await pending());
    expect((await Promise.all(askings)).filter((decision) => decision === 'allow')).toHaveLength(1);

    const rejecting = gateHook(sdk, { onPending: (proposal) => ben.reject(proposal, `No: ${proposal.summary}`) });
    const { hookSpecificOutput } = await rejecting(event({ tool_input: { service: 'db' } }));
    expect(hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('No: Deploy db'),
    });
  });

  it('denies, and takes the proposal back, when nobody decides in time', async () => {
    const { sdk, proposals } = await hooked();

    expect((await gateHook(sdk, { waitMs: 2000 })(event())).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('/proposals/prp_'),
    });
    expect(await proposals()).toMatchObject([{ ended: { cause: 'cancelled' } }]);
  });

  it('reports a tool that failed as errored', async () => {
    const { sdk, ben, proposals } = await hooked();
    const hook = gateHook(sdk, { onPending: (proposal) => ben.approve(proposal) });
    await hook(event());
    await hook(event({ hook_event_name: 'PostToolUseFailure' }));

    expect(await proposals()).toMatchObject([{ execution: { status: 'errored' } }]);
  });

  it('takes one request before a call that needs nobody and one after, and gives its secret back', async () => {
    const { gate, agent, proposals } = await hooked((file) => {
      unreviewed(file);
      named(file.operations, 'deploy').input.properties.token = { type: 'string', writeOnly: true };
    });
    const sent = vi.fn(fetch);
    const hook = gateHook(new Countersign({ url: gate.url, key: agent.key, fetch: sent }));
    const tool_input = { service: 'web', token: 'hunter2' };

    expect((await hook(event({ tool_input }))).hookSpecificOutput.updatedInput).toEqual(tool_input);
    await hook(event({ hook_event_name: 'PostToolUse', tool_input, tool_response: 'its output' }));
    expect(sent).toHaveBeenCalledTimes(2);
    const answered = { questions: [], answers: { Why: 'its output' } };
    await hook(event({ hook_event_name: 'PostToolUse', tool_name: 'AskUserQuestion', tool_input: answered }));
    expect(JSON.stringify(sent.mock.calls)).not.toContain('its output');
    expect(await proposals()).toMatchObject([{ execution: { status: 'succeeded' } }]);
  });

  it('allows one of 20 askings of a call that needs nobody, and only its own agent reports it', async () => {
    const { sdk, gate, otherAgent, proposals } = await hooked(unreviewed);
    const askings = await Promise.all(Array.from({ length: 20 }, () => gateHook(sdk)(event())));
    expect(askings.map(decisionOf).filter((decision) => decision === 'allow')).toHaveLength(1);

    await gateHook(new Countersign({ url: gate.url, key: otherAgent.key }))(event({ hook_event_name: 'PostToolUse' }));
    await gateHook(sdk)(event({ hook_event_name: 'PostToolUse', tool_use_id: 'toolu_2' }));
    expect(await proposals()).toMatchObject([{ execution: { status: 'running' } }]);
  });

  it('gives each outcome to the call with that id, however alike the calls are and however often it is sent', async () => {
    const { sdk, proposals } = await hooked(unreviewed);
    const hook = gateHook(sdk);
    const calls = [
      ['a', 'web'],
      ['a', 'db'],
      ['b', 'web'],
      ['c', 'web'],
    ];
    for (const [tool_use_id, service] of calls) await hook(event({ tool_use_id, tool_input: { service } }));

    const changed = event({
      hook_event_name: 'PostToolUseFailure',
      tool_use_id: 'b',
      tool_input: { service: 'web', more: 1 },
    });
    await hook(changed);
    await hook(changed);
    await hook(event({ hook_event_name: 'PostToolUse', tool_use_id: 'a' }));
    const statuses = (await proposals()).reverse().map(({ execution }) => execution.status);
    expect(statuses).toEqual(['succeeded', 'running', 'errored', 'running']);
  });

  it('says so when the answer that would have allowed a call is lost, or does not come', async () => {
    const { gate, agent, proposals } = await hooked(unreviewed);
    const relay = await startRelay(gate.url);
    const hook = gateHook(new Countersign({ url: relay.url, key: agent.key }));
    relay.on('toolu_1', () => 'drop the answer');
    expect((await hook(event())).hookSpecificOutput.permissionDecisionReason).toContain('answer was lost');

    const allowedBefore = event({ tool_use_id: 'toolu_0' });
    await hook(allowedBefore);
    const allowedAt = Date.now();
    await expect.poll(Date.now).toBeGreaterThan(allowedAt);
    relay.on('toolu_0', () => 'drop the answer');
    expect((await hook(allowedBefore)).hookSpecificOutput.permissionDecisionReason).toContain('answer was lost');
    expect((await proposals()).map(({ execution }) => execution.status)).toEqual(['running', 'failed']);

    const giveUp = new AbortController();
    relay.on('toolu_2', () => (giveUp.abort(), new Promise(() => {})));
    const { hookSpecificOutput } = await hook(event({ tool_use_id: 'toolu_2' }), undefined, { signal: giveUp.signal });
    expect(hookSpecificOutput.permissionDecisionReason).toContain('did not answer in time');
  });

  it('takes back an approved call that it is refused the permit for', async () => {
    const { sdk, ada, ben, proposals } = await hooked();
    const onPending = async (proposal) => (await ben.approve(proposal), pauseAgent(ada, proposal.action.agentId, true));

    expect(decisionOf(await gateHook(sdk, { onPending })(event()))).toBe('deny');
    expect(await proposals()).toMatchObject([{ ended: { cause: 'cancelled' } }]);
  });

  it('holds a call that needs nobody through its delay', async () => {
    const { sdk, proposals } = await hooked((file) => (unreviewed(file), (file.policy.tiers[0].delay = '1h')));

    expect(decisionOf(await gateHook(sdk, { waitMs: 2000 })(event()))).toBe('deny');
    expect(await proposals()).toMatchObject([{ execution: null, ended: { cause: 'cancelled' } }]);
  });

  it('does not let the tool repeat what the gate runs itself', async () => {
    const { sdk } = await hooked();
    const listing = event({ tool_name: 'list_drafts', tool_input: { project: 'p_42' } });

    expect((await gateHook(sdk)(listing)).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('carried out already'),
    });
  });

  it("reports a call whose proposal was made again, even with a secret that only the agent's call has", async () => {
    const { sdk, ben, apply, pending, proposals } = await hooked((file) => {
      named(file.operations, 'deploy').input.properties.token = { type: 'string', writeOnly: true };
    });
    const tool_input = { service: 'web', token: 'hunter2' };
    const asking = gateHook(sdk)(event({ tool_input }));
    const first = await pending();
    await apply((file) => (named(file.operations, 'deploy').impact = 'irreversible'));
    await expect.poll(proposals).toHaveLength(2);
    await ben.approve(await pending());
    expect(decisionOf(await asking)).toBe('allow');

    await gateHook(sdk)(event({ hook_event_name: 'PostToolUse', tool_input }));
    expect((await proposals())[0]).toMatchObject({ predecessorId: first.id, execution: { status: 'succeeded' } });
  });
});
