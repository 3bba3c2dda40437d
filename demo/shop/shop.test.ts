import { afterEach, beforeEach, expect, test } from 'vitest';
import { sampleRecords } from './sample-records';
import { startShop } from './shop';

let state, shop;
beforeEach(async () => {
  state = { records: sampleRecords(), ledger: [] };
  shop = await startShop({ state, token: 'token' });
});
afterEach(() => shop.stop());

const call = (method, path, body = undefined, headers = {}) =>
  fetch(shop.url + path, {
    method,
    body: JSON.stringify(body),
    headers: { authorization: 'Bearer token', ...headers },
  });
const pendingOrder = () => Object.values(state.records.orders).find(({ status }) => status === 'pending');
const change = (method, order, verb, body, headers = {}) =>
  call(method, `/orders/${encodeURIComponent(order.order_id)}/${verb}`, body, { 'if-match': '"1"', ...headers });

test('a write needs the token and the present ETag', async () => {
  const order = pendingOrder();
  const cancel = async (headers) =>
    (await change('POST', order, 'cancel', { reason: 'no longer needed' }, headers)).status;
  expect(await cancel({ authorization: 'Bearer other' })).toBe(401);
  expect(await cancel({ 'if-match': '' })).toBe(428);
  expect(await cancel({ 'if-match': '"2"' })).toBe(412);
  expect(state.ledger).toEqual([]);
  expect(await cancel({})).toBe(200);
  expect((await call('GET', `/orders/${encodeURIComponent(order.order_id)}`)).headers.get('etag')).toBe('"2"');
});

test('a repeated Idempotency-Key gets the first reply and has no second effect', async () => {
  const send = (subject) =>
    call('POST', '/messages', { to: ['a@example.com'], subject, text: '' }, { 'idempotency-key': 'k' });
  const first = await (await send('Hello')).json();
  expect(await (await send('Hello')).json()).toEqual(first);
  expect((await send('Another')).status).toBe(422);
  expect(state.ledger).toHaveLength(1);
  expect(await (await call('GET', '/ledger/k')).json()).toEqual(first);
});

test('a gift card is charged at once and refunded on cancelling, and the first method is refunded only once', async () => {
  const order = pendingOrder();
  const card = Object.values(state.records.users[order.user_id].payment_methods).find((method) => 'balance' in method);
  const pay = () => change('PUT', order, 'payment', { payment_method_id: card.id });
  order.payment_history[0].amount = 30.1;
  card.balance = 30;
  const untouched = structuredClone(state.records);
  expect((await pay()).status).toBe(422);
  expect(state.records).toEqual(untouched);

  card.balance = 50.3;
  await pay();
  expect(card.balance).toBe(20.2);
  await change('POST', order, 'cancel', { reason: 'no longer needed' }, { 'if-match': '"2"' });
  expect(card.balance).toBe(50.3);
  expect(state.ledger.map(({ cents }) => cents)).toEqual([3010, 3010]);
});

test('drafts come in pages, joined by the Link header', async () => {
  const sizes = [];
  for (let path = '/projects/p_42/drafts?before=2024-01'; path;) {
    const reply = await call('GET', path);
    sizes.push((await reply.json()).length);
    path = reply.headers.get('link')?.match(/<(.*)>; rel="next"/)[1];
  }
  expect(sizes).toEqual([10, 8]);
});

test('the page shows a change, with markup as text', async () => {
  await call('POST', '/messages', { to: ['a@example.com'], subject: '<b>Sale</b>', text: '' });
  expect(await (await fetch(shop.url)).text()).toContain('Emailed “&lt;b&gt;Sale&lt;/b&gt;” to a@example.com');
});
