// The targets here are ten times as quick as those of `npm run bench -- pacing`, and so are their time-outs.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { rehearse } from '@/lib/db/transaction';
import { loadBacklog } from '@/lib/proposals/store/load-intake';
import { wantedBy } from '@/lib/proposals/store/wanted';
import { setUp } from '../../support/scene';

const times = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));

async function unreviewed(finished, { connection = {}, validFor = '10m' } = {}) {
  const scene = await setUp((file) => {
    Object.assign(file.connections[0], connection);
    Object.assign(file.policy.tiers[0], { validFor });
    file.policy.exceptions.push({
      name: 'all',
      operation: 'refund_order',
      tier: 'auto',
      budget: { per: '1h', actions: 5000 },
    });
  }, finished);
  const refund = (order: string, agent = scene.agent) =>
    agent.request('POST', '/api/v1/proposals?wait=60', {
      operation: 'refund_order',
      arguments: { order, amount: 5 },
      executeOnApproval: true,
    });
  return { ...scene, refund };
}

const outcomeOf = ({ status, body }) => body.execution?.status ?? body.code ?? `${status} ${body.status}`;

it.concurrent('does not let calls queue at a target that serves one at a time', async ({ onTestFinished }) => {
  const { refund, target } = await unreviewed(onTestFinished, { connection: { timeout: '3s' } });
  let served = Promise.resolve();
  target.faults.push(...times(40, () => (apply) => (served = served.then(() => sleep(200))).then(apply)));
  const replies = await Promise.all(times(40, (n) => refund(`o_${n}`)));
  expect(replies.map(outcomeOf)).toEqual(Array(40).fill('succeeded'));
  expect(target.effects).toHaveLength(40);
});

it.concurrent('keeps trying a rate-limited send, however often it is turned away', async ({ onTestFinished }) => {
  const { refund, target } = await unreviewed(onTestFinished);
  target.faults.push(...times(9, () => () => ({ status: 429, headers: { 'retry-after': '0' } })));
  expect(outcomeOf(await refund('o_1'))).toBe('succeeded');
  expect([target.writes().length, target.effects.length]).toEqual([10, 1]);
});

it.concurrent('blocks a rate-limited send once its approval has run out', async ({ onTestFinished }) => {
  const { refund, target } = await unreviewed(onTestFinished, { validFor: '2s' });
  target.faults.push(...times(100, () => () => ({ status: 429, headers: { 'retry-after': '1' } })));
  const { body } = await refund('o_1');
  expect(body.execution).toMatchObject({ status: 'blocked', detail: expect.stringContaining('rate limiting') });
});

it.concurrent('tries a rate-limited look-up again', async ({ onTestFinished }) => {
  const { agent, target } = await setUp(undefined, onTestFinished);
  target.addDrafts(1);
  const limited = times(2, () => ({ status: 429, headers: { 'retry-after': '0' } }));
  target.hooks.read = () => limited.pop();
  expect((await agent.propose('delete_drafts', { project: 'p_42' })).status).toBe('pending');
  expect(target.requests).toHaveLength(3);
});

it.concurrent(
  'holds to `concurrency`, gives agents turns, and refuses what could not start in time',
  async ({ onTestFinished, expect }) => {
    const { refund, target, agent, otherAgent } = await unreviewed(onTestFinished, {
      connection: { concurrency: 1 },
      validFor: '60s',
    });
    const elsewhere = await unreviewed(onTestFinished);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    target.faults.push((apply) => held.then(apply));

    const send = (by, order) => by.send('refund_order', { order, amount: 5 }, { executeOnApproval: true });
    const flood = await Promise.all(times(60, (n) => send(agent, `o_${n}`)));
    const refused = flood.filter(({ status }) => status === 429);
    // Until a call has been timed it is taken to last 2 s, and an agent may fill half of the 60.
    expect(flood.length - refused.length).toBe(17);
    expect(refused[0].headers.get('retry-after')).toMatch(/^\d+$/);
    expect((await send(otherAgent, 'other')).status).toBe(201);
    expect(outcomeOf(await elsewhere.refund('o_1'))).toBe('succeeded');
    expect(target.writes()).toHaveLength(1);

    release();
    await expect.poll(() => target.effects, { timeout: 60_000 }).toHaveLength(18);
    expect(target.effects.findIndex(({ body }) => body.order === 'other')).toBeLessThanOrEqual(2);
    expect(outcomeOf(await refund('later'))).toBe('succeeded');
  },
);

it.concurrent(
  'refuses a read too, if it has no slot and could not start in time',
  async ({ onTestFinished, expect }) => {
    const { target, agent } = await unreviewed(onTestFinished, { connection: { concurrency: 1 }, validFor: '60s' });
    let release;
    const held = new Promise((resolve) => (release = resolve));
    target.hooks.read = () => held;
    const read = async () => (await agent.send('list_drafts', { project: 'p_42' }, { executeOnApproval: true })).status;
    const statuses = [];
    while (statuses.length < 18) statuses.push(await read());
    release();
    expect(statuses).toEqual([...Array(17).fill(201), 429]);
  },
);

it.concurrent('does not count on a pace that was found before an idle spell', async ({ onTestFinished }) => {
  const { workspaceId } = await unreviewed(onTestFinished);
  const paceIfItHolds = (interval: string) =>
    rehearse(workspaceId, 'none', async (tx) => {
      await tx.sql(
        'INSERT INTO connection_paces SELECT workspace_id, id, 20, now() + $1::interval, 750 FROM connections RETURNING 1',
        interval,
      );
      return [...(await loadBacklog(tx, { ...wantedBy([]), needsBacklog: true })).msPerCall.values()];
    });
  expect([await paceIfItHolds('1 minute'), await paceIfItHolds('-1 second')]).toEqual([[20], [750]]);
});
