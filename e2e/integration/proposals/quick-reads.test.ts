import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { proposalTopic } from '@/lib/audit/record-event';
import { subscribe } from '@/lib/db/notices';
import { tables } from '@/lib/proposals/store/tables';
import { sql } from '../../support/gate';
import { startReceiver } from '../../support/receiver';
import { setUp } from '../../support/scene';

/** Runs a read, with `meanwhile` between its claim and the target's answer. */
async function read({ agent, target }, meanwhile = async (_id: string) => {}) {
  let id;
  const proposed = agent.propose('list_drafts', { project: 'p_42' }, { executeOnApproval: true });
  target.hooks.read = async () => void (await meanwhile((id = (await proposed).id)));
  await expect.poll(async () => id && (await agent.get({ id })).execution.settledAt).toBeTruthy();
  return agent.get({ id });
}

const withoutIdsAndTimes = (value) =>
  JSON.parse(JSON.stringify(value).replace(/\b(prp|exe|eff|evt)_\w+|\d{4}-\d\d-\d\dT[\d:.]+Z|\w{3}, [\w :]+ GMT/g, ''));

test('a quick read leaves the same record as a slow one, by the same clock', async () => {
  const scene = await setUp();
  scene.target.addDrafts(2);
  const clock = async () => (await sql('SELECT clock_timestamp() AS now'))[0].now.getTime();
  const quick = await read(scene, () => sleep(50));
  const settledBy = await clock();
  const slow = await read(scene, () => sleep(1100));

  expect(withoutIdsAndTimes(quick)).toEqual(withoutIdsAndTimes(slow));
  const logOf = async (proposal) =>
    withoutIdsAndTimes((await scene.events(proposal)).map(({ type, data }) => [type, data]));
  expect(await logOf(quick)).toEqual(await logOf(slow));
  const settledAt = Date.parse(quick.execution.settledAt);
  expect(settledAt - Date.parse(quick.createdAt)).toBeGreaterThanOrEqual(45);
  expect(settledAt).toBeLessThanOrEqual(settledBy);
});

test('a webhook that is added while a read is under way hears how it ends', async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const scene = await setUp();
  const webhooks = [{ ...receiver.endpoint, events: ['execution.succeeded'] }];
  const { id } = await read(scene, () => scene.apply(() => (scene.file.webhooks = webhooks)));
  await expect.poll(() => receiver.accepted()).toMatchObject([{ data: { id } }]);
});

test('an answer that comes after another instance gave the attempt up is recorded as late', async () => {
  const scene = await setUp();
  const giveUp = `UPDATE attempts SET outcome = 'unknown', finished_at = now() WHERE workspace_id = $1`;
  const proposal = await read(scene, () => sql(giveUp, [scene.workspaceId]));
  const finished = (await scene.events(proposal)).filter(({ type }) => type === 'attempt.finished');
  expect(finished).toMatchObject([{ data: { outcome: 'applied', late: true } }]);
});

test('what a waiter was told of the claim does not change with the result', async () => {
  const scene = await setUp((file) => (file.policy.rules = [{ name: 'all', when: 'true', tier: 'single' }]));
  const proposal = await scene.agent.propose('list_drafts', { project: 'p_42' }, { executeOnApproval: true });
  const told = [];
  onTestFinished(subscribe(proposalTopic(proposal.id), (news) => news && told.push(news)));
  await scene.ben.approve(proposal);
  await expect.poll(() => told).toHaveLength(2);
  expect(told.map((news) => news.proposal.execution.status)).toEqual(['running', 'succeeded']);
});

test('the store knows which of the columns that it changes hold JSON', async () => {
  const found = await sql(`SELECT table_name || '.' || column_name AS name FROM information_schema.columns
    WHERE table_schema = current_schema() AND data_type IN ('json', 'jsonb')`);
  for (const { name, mutable, json = [], columns } of tables) {
    const isJson = (field) => found.some((column) => column.name === `${name}.${columns.get(field)}`);
    expect([name, ...json]).toEqual([name, ...mutable.filter(isJson)]);
  }
});
