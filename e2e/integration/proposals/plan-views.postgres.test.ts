import { expect, test } from 'vitest';
import { editProposal } from '@/lib/proposals/intake/edit';
import { undoAsMember } from '@/lib/proposals/undo/undo';
import { listHistory } from '@/lib/views/history/list-history';
import { loadRun } from '@/lib/views/history/load-run';
import { listInbox } from '@/lib/views/inbox/list-inbox';
import { loadReview } from '@/lib/views/review/load-review';
import { loadTogether } from '@/lib/views/review/load-together';
import { sql } from '../../support/gate';
import { setUp } from '../../support/scene';
import { serveTickets, withTickets } from '../../support/tickets';
import { named } from '../../support/workspace';

const refund = (order, amount) => ['refund_order', { order, amount }];
const close = (id = 'a') => ['close_ticket', { id }];
const applied = (apply) => apply();
const usd = (amount) => ({ amount, currency: 'USD' });

async function scene(change?) {
  const opened = await setUp((file) => (withTickets(file), change?.(file)));
  const { agent, ben } = opened;
  serveTickets(opened.target);
  const more = { executeOnApproval: true, runId: 'r' };
  const plan = async (...steps) => (await agent.plan(steps, more)).body;
  const single = (step) => agent.propose(...step, more);
  const finish = async (proposal) => (await ben.approve(proposal), agent.get(proposal, 30));
  const review = ({ id }) => loadReview(ben, id);
  return { ...opened, plan, single, finish, review };
}

test('lists find a plan by any step, and count each currency and only what ran', async () => {
  const { ben, target, plan, single, finish, review } = await scene((file) => {
    const euros = { ...named(file.operations, 'refund_order'), name: 'refund_euros' };
    file.operations.push({ ...euros, cost: { amount: '{{ args.amount }}', currency: 'EUR' } });
    file.policy.tiers[1].maxCost.EUR = 500;
  });
  const first = await single(close('b'));
  const mixed = await plan(refund('o_1', 5), ['refund_euros', { order: 'o_2', amount: 7 }], close());
  const euros = { amount: '7.00', currency: 'EUR' };

  const ids = (rows) => rows.map(({ id }) => id);
  for (const [operation, found] of [
    ['refund_euros', [mixed.id]],
    ['delete_drafts', []],
  ]) {
    expect(ids((await listInbox(ben, { operation }, 10))[0].rows)).toEqual(found);
    expect(ids((await listHistory(ben, { operation })).rows)).toEqual(found);
  }
  const together = await loadTogether(ben, [mixed.id, first.id]);
  expect(together.rows).toMatchObject([
    { id: first.id, way: 'here' },
    { id: mixed.id, way: 'irreversible' },
  ]);
  expect(together.totals).toMatchObject({ resources: 4, costs: [euros, usd('5.00')] });

  target.faults.push(applied, () => ({ status: 422 }));
  await finish(mixed);
  expect(await loadRun(ben, 'r')).toMatchObject({ succeeded: 0, inPart: 1, resources: 1, costs: [usd('5.00')] });
  const { execution, undo } = await review(mixed);
  expect(execution.steps.map(({ status }) => status)).toEqual(['succeeded', 'failed', 'skipped']);
  expect(undo).toMatchObject({ offer: null, reversal: { ways: ['irreversible', 'irreversible', 'here'] } });
});

test('signals, a typed confirmation and an edit look at every step', async () => {
  const { ben, plan, single, finish, review } = await scene();
  await finish(await plan(close('c'), refund('o_1', 10), refund('o_2', 11), refund('o_3', 12)));
  const other = await single(close());
  const large = await plan(refund('o_4', 10), refund('o_5', 900), close());

  expect((await review(large)).signals).toEqual([
    { kind: 'same_resource', proposalIds: [other.id] },
    { kind: 'high_cost', usual: usd('11.00'), step: 1 },
  ]);
  expect((await review(other)).signals).toEqual([{ kind: 'same_resource', proposalIds: [large.id] }]);
  expect((await review(await single(refund('o_6', 12)))).signals).toEqual([]);
  expect((await review(large)).standing.typed).toMatchObject({ fact: 'cost', answer: '910.00' });
  await expect(ben.approve(large, { typed: '3' })).rejects.toMatchObject({ code: 'confirmation_failed' });

  const steps = large.action.arguments.steps.with(2, { operation: 'close_ticket', arguments: { id: 'b' } });
  const edit = { proposalId: large.id, actionHash: large.actionHash, arguments: { steps } };
  const { changes } = (await review({ id: (await editProposal(ben, edit)).successorId })).predecessor;
  expect(changes.after['step 2']).toEqual(changes.before['step 2']);
  expect([changes.before, changes.after].map((side) => Object.keys(side['step 3'].resources))).toEqual([['a'], ['b']]);
});

test('a doubt in a plan shows the request and resource of its own step', async () => {
  const { ben, target, plan, review } = await scene();
  const proposal = await plan(refund('o_1', 5), close());
  target.faults.push(applied, () => 'drop');
  await ben.approve(proposal);
  await expect.poll(async () => (await review(proposal)).execution?.needsHuman, { timeout: 20_000 }).toBe(true);
  expect((await review(proposal)).execution).toMatchObject({
    checkable: false,
    doubt: { target: 'crm', effect: { step: 1, request: { path: '/tickets/a' }, resource: { id: 'a' } } },
  });
});

test('a proposal stops reading as undone when its undo is undone', async () => {
  const { ben, single, finish, review } = await scene();
  const closed = await finish(await single(close()));
  let last = closed;
  for (const [before, after] of [
    [undefined, 'undone'],
    ['undone', 'redone'],
    ['redone', 'undone'],
  ]) {
    const { undoId } = await undoAsMember(ben, { proposalId: last.id });
    expect((await review(closed)).undo.reversal.undone).toBe(before);
    last = await finish((await review({ id: undoId })).standing);
    expect((await review(closed)).undo.reversal.undone).toBe(after);
  }
});

test('"here" holds only while the undo is active and the body is kept, and an admin is told of a bad undo', async () => {
  const { ben, apply, single, finish, review } = await scene((file) => (file.retention = { purgeAfter: '30d' }));
  const closed = await single(close());
  expect((await review(closed)).undo).toMatchObject({ offer: null, reversal: { ways: ['here'], keptMs: 30 * 864e5 } });
  const { settledAt } = (await finish(closed)).execution;
  const until = new Date(Date.parse(settledAt) + 30 * 864e5);
  expect((await review(closed)).undo).toMatchObject({ offer: { needsTicket: false }, reversal: { until } });

  const { undoId } = await undoAsMember(ben, { proposalId: closed.id });
  expect((await review(closed)).undo).toMatchObject({ offer: null, latest: { undo: { askedBy: { name: 'Ben' } } } });
  expect((await review({ id: undoId })).signals).toEqual([]);
  await ben.reject((await review({ id: undoId })).standing);
  await apply((file) => (named(file.operations, 'reopen_ticket').requireTicket = true));
  expect((await review(closed)).undo.offer).toEqual({ notUndone: [], needsTicket: true });

  const second = await finish(await single(close('b')));
  await sql('DELETE FROM proposal_bodies WHERE proposal_id = $1', [second.id]);
  expect((await review(second)).undo).toMatchObject({ offer: null, reversal: { ways: ['by_hand'] } });

  const { warnings } = await apply((file) => {
    file.operations = file.operations.filter(({ name }) => name !== 'reopen_ticket');
    named(file.operations, 'close_all').undo.operation = 'deploy';
    named(file.operations, 'deploy').undo = { operation: 'roll_back' };
  });
  expect(warnings.filter((warning) => warning.includes('undo'))).toEqual([
    'The operation close_all cannot be undone here: its undo, deploy, is run by the agent, and not by the gate.',
    'The operation close_ticket cannot be undone here: its undo, reopen_ticket, is not active.',
    'The operation deploy cannot be undone here: its undo, roll_back, does not exist.',
  ]);
  expect((await review(closed)).undo).toMatchObject({ offer: null, reversal: { ways: ['by_hand'] } });
});

test.each([
  [{ impact: 'irreversible' }, 'irreversible', 'is irreversible, so its undo is never offered'],
  [{ impact: "{{ args.id == 'a' ? 'irreversible' : 'reversible' }}" }, 'irreversible', ''],
  [{ undo: { operation: 'reopen_ticket' } }, 'by_hand', 'needs the argument id'],
  [{ undo: { operation: 'reopen_ticket', arguments: { id: 'a', why: '' } } }, 'by_hand', 'has no argument why'],
])('the figure, the button and the API agree that %j has no undo', async (change, way, warning) => {
  const { agent, apply, single, finish, review } = await scene();
  const { warnings } = await apply((file) => {
    Object.assign(named(file.operations, 'close_ticket'), change);
    named(file.operations, 'reopen_ticket').input.additionalProperties = false;
  });
  expect(warnings.filter((one) => one.includes('undo'))).toEqual(warning ? [expect.stringContaining(warning)] : []);
  const closed = await single(close());
  expect((await review(closed)).undo.reversal.ways).toEqual([way]);
  await finish(closed);
  expect((await review(closed)).undo).toMatchObject({ offer: null, reversal: { ways: [way] } });
  expect((await agent.undo(closed)).status).toBeGreaterThanOrEqual(400);
});

test('an undo that names one resource at a time is not promised for 51, nor made for only the first', async () => {
  const { agent, target, single, finish, review } = await scene((file) => {
    for (const field of ['lookups', 'conditions', 'resources']) delete named(file.operations, 'reopen_ticket')[field];
  });
  const open = Array.from({ length: 51 }, (_, index) => ({ id: `t_${index}`, status: 'open', version: 1 }));
  target.hooks.read = () => ({ status: 200, body: target.effects.length > 0 ? [] : open });
  const closed = await single(['close_all', {}]);
  expect((await review(closed)).undo.reversal.ways).toEqual(['by_hand']);
  await finish(closed);
  const obstacle = 'Undoing it takes 51 steps, and a plan has 50 at most.';
  expect((await agent.undo(closed)).body).toMatchObject({ code: 'cannot_undo', detail: obstacle });
  expect((await review(closed)).undo).toMatchObject({ offer: null, obstacle });
});
