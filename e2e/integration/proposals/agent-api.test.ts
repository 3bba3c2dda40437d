import { setTimeout as sleep } from 'node:timers/promises';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { describe, expect, it } from 'vitest';
import { approveTogether } from '@/lib/proposals/review/approve-together';
import { editProposal } from '@/lib/proposals/intake/edit';
import { proposalSchema, shortProposalSchema } from '@/lib/proposals/public-form';
import { sql } from '../../support/gate';
import { setUp } from '../../support/scene';
import { client, named } from '../../support/workspace';

const refund = { order: 'o_1', amount: 25 };
const listed = async (agent, query = '') => (await agent.request('GET', `/api/v1/proposals${query}`)).body;
const shown = ({ id, actionHash }) => ({ proposalId: id, actionHash });

describe('bad input', () => {
  it('gets an error that names the cause, and changes nothing', async () => {
    const { agent } = await setUp();
    const withArguments = (text) => `{"operation": "refund_order", "arguments": ${text}}`;
    const cases = [
      ['{"operation": "refund_order",\n"arguments": }', 400, 'invalid_request', /not valid JSON.*2:14/],
      ['[]', 400, 'invalid_request', /expected object/],
      ['{"operation": 7, "arguments": {}}', 400, 'invalid_request', /^operation:/],
      ['{"operation": "refund_order"}', 400, 'invalid_request', /^arguments:/],
      [withArguments('{"amount": 1, "amount": 9000}'), 400, 'invalid_request', /arguments.amount: Duplicate key/],
      [withArguments('{"order": "\\u0000", "amount": 1}'), 400, 'invalid_request', /arguments.order/],
      [withArguments('{"order": "o_1", "amount": "25"}'), 422, 'invalid_arguments', /amount/],
      [withArguments(`{"order": "${'x'.repeat(1024 * 1024)}"}`), 413, 'too_large', /1 MiB/],
    ];
    for (const [text, status, code, detail] of cases) {
      const reply = await agent.request('POST', '/api/v1/proposals', text);
      expect([reply.status, reply.body.code, reply.body.detail]).toEqual([status, code, expect.stringMatching(detail)]);
      expect(reply.headers.get('content-type')).toBe('application/problem+json');
    }
    for (const query of ['?limit=0', '?status=done', '?cursor=x', '?runId=%00', '/prp_1?wait=61', '/prp_1?wait=soon']) {
      expect((await agent.request('GET', `/api/v1/proposals${query}`)).body.code, query).toBe('invalid_request');
    }
    expect((await agent.request('GET', '/api/v1/proposals/prp_1/execute')).body.detail).toContain('answers GET');
    expect((await listed(agent)).data).toEqual([]);
  });

  it('is not even read without a key', async () => {
    const { gate } = await setUp();
    for (const key of ['', 'x'.repeat(40), gate.operatorToken]) {
      expect((await client(gate.url, key)('POST', '/api/v1/proposals', '{')).body.code).toBe('unauthenticated');
    }
  });

  it("does not include curl's default content type", async () => {
    const { agent } = await setUp();
    const { status } = await agent.send(
      'refund_order',
      refund,
      {},
      { 'content-type': 'application/x-www-form-urlencoded' },
    );
    expect(status).toBe(201);
  });

  it('includes a missing ticket where the operation wants one', async () => {
    const { agent } = await setUp((file) => (named(file.operations, 'refund_order').requireTicket = true));
    expect((await agent.send('refund_order', refund)).body.errors).toMatchObject([{ path: 'ticket' }]);
    expect((await agent.propose('refund_order', refund, { ticket: 'T-1' })).ticket).toBe('T-1');
  });
});

describe('repeats', () => {
  const key = (value) => ({ 'idempotency-key': value });

  it.each([
    ['one key', key('k')],
    ['no key', {}],
  ])('make one proposal from 20 requests at once with %s', async (_, headers) => {
    const { agent, target } = await setUp();
    target.addDrafts(1);
    const replies = await Promise.all(
      Array.from({ length: 20 }, () => agent.send('delete_drafts', { project: 'p_42' }, {}, headers)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
    expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
  });

  it('compare arguments in canonical form after defaults, and a key with or without quotes', async () => {
    const { agent, otherAgent } = await setUp();
    const first = await agent.propose('refund_order', refund, {}, key('k'));
    expect(
      (await agent.send('refund_order', { currency: 'USD', amount: 25.0, order: 'o_1' }, {}, key('"k"'))).body.id,
    ).toBe(first.id);
    expect((await agent.send('refund_order', { ...refund, amount: 26 }, {}, key('k'))).body.code).toBe(
      'idempotency_key_reused',
    );
    expect((await agent.send('refund_order', refund, { reason: 'new' }, key('k'))).body.code).toBe(
      'idempotency_key_reused',
    );
    expect((await agent.send('refund_order', refund, {}, key('second'))).status).toBe(201);
    expect((await otherAgent.send('refund_order', refund, {}, key('k'))).status).toBe(201);
  });

  it('with no key end ten minutes after consumption, and never cover another run or a read', async () => {
    const { agent, ben } = await setUp();
    const first = await agent.propose('refund_order', refund);
    await ben.approve(first);
    await agent.execute(first, { wait: 30 });
    expect((await agent.send('refund_order', refund)).body.id).toBe(first.id);
    expect((await agent.send('refund_order', refund, { runId: 'other' })).status).toBe(201);
    await sql(
      `UPDATE proposals SET consumed_at = consumed_at - interval '11m', not_before = not_before - interval '11m' WHERE id = $1`,
      [first.id],
    );
    expect((await agent.send('refund_order', refund)).status).toBe(201);

    await agent.propose('list_drafts', { project: 'p_42' });
    expect((await agent.send('list_drafts', { project: 'p_42' })).status).toBe(201);
  });

  it('are answered before any 409', async () => {
    const { agent, ben } = await setUp();
    await ben.reject(await agent.propose('refund_order', refund, {}, key('k')));
    const { status, body } = await agent.send('refund_order', refund, {}, key('k'));
    expect([status, body.status]).toEqual([200, 'rejected']);
  });
});

describe('waiting', () => {
  it('gives three parallel proposals, decided out of order, each its own answer', async () => {
    const { agent, ben, target } = await setUp();
    const [a, b, c] = await Promise.all(
      ['a', 'b', 'c'].map((order) => agent.propose('refund_order', { order, amount: 5 })),
    );
    const [forA, forB, forC] = [a, b, c].map((proposal) => agent.execute(proposal, { wait: 60 }));

    await ben.approve(c);
    expect((await forC).body).toMatchObject({ id: c.id, execution: { status: 'succeeded' } });
    await ben.reject(a, 'Not a');
    expect((await forA).body).toMatchObject({
      code: 'proposal_rejected',
      proposal: { id: a.id, ended: { comment: 'Not a' } },
    });
    await ben.approve(b);
    expect((await forB).body).toMatchObject({ id: b.id, execution: { status: 'succeeded' } });
    expect(target.effects.map(({ body }) => body.order)).toEqual(['c', 'b']);
  });

  it('returns a read with its result in one call', async () => {
    const { agent, target } = await setUp();
    target.addDrafts(2);
    const read = { operation: 'list_drafts', arguments: { project: 'p_42' }, executeOnApproval: true };
    const { status, body } = await agent.request('POST', '/api/v1/proposals?wait=30', read);
    expect([status, body.execution.result]).toEqual([201, [...target.drafts.values()]]);
    expect(proposalSchema.strict().safeParse(body).error).toBeUndefined();
  });

  it('ends though its notice is lost', async () => {
    const { agent } = await setUp((file) => (file.agents[0].limits = { waits: 1 }));
    const proposal = await agent.propose('deploy', { service: 'api' });
    const hold = () => agent.get(proposal, 60).then((reply) => (reply.code === 'rate_limited' ? hold() : reply));
    const waiting = hold();
    await expect.poll(async () => (await agent.get(proposal, 0.001)).code).toBe('rate_limited');
    await sql(`UPDATE proposals SET status = 'rejected', ended_cause = 'rejected', ended_at = now() WHERE id = $1`, [
      proposal.id,
    ]);
    const late = sleep(45_000, { status: 'still waiting' }, { ref: false });
    expect((await Promise.race([waiting, late])).status).toBe('rejected');
  });

  it('returns the proposal as it is when the time is up', async () => {
    const { agent } = await setUp();
    expect((await agent.get(await agent.propose('refund_order', refund), 0.2)).status).toBe('pending');
  });
});

describe("an agent's limits", () => {
  const limited = (limits) => setUp((file) => (file.agents[0].limits = limits));
  const flood = (agent) =>
    Promise.all(Array.from({ length: 12 }, (_, n) => agent.send('refund_order', { ...refund, order: `o_${n}` })));

  it.each([{ perMinute: 5 }, { open: 5 }])(
    '%j admit exactly that many at once, and hold up no other agent',
    async (limits) => {
      const { agent, otherAgent } = await limited(limits);
      const refused = (await flood(agent)).filter(({ status }) => status !== 201);
      expect(refused.map(({ status, body }) => [status, body.code])).toEqual(Array(7).fill([429, 'rate_limited']));
      expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0);
      expect((await otherAgent.send('refund_order', refund)).status).toBe(201);
    },
  );

  it('free a place when the agent hangs up, and execute nothing for it', async () => {
    const { gate, agent, ben } = await limited({ waits: 1 });
    const proposal = await agent.propose('refund_order', refund);
    const look = async () => (await agent.get(proposal, 0.001)).code;
    const leaving = new AbortController();
    const hold = () =>
      fetch(`${gate.url}/api/v1/proposals/${proposal.id}/execute?wait=60`, {
        method: 'POST',
        headers: { authorization: `Bearer ${agent.key}` },
        body: JSON.stringify({ actionHash: proposal.actionHash }),
        signal: leaving.signal,
      }).then(hold, () => {});
    const held = hold();
    await expect.poll(look).toBe('rate_limited');
    leaving.abort();
    await held;
    await expect.poll(look, { timeout: 30_000 }).toBeUndefined();
    await ben.approve(proposal);
    expect((await agent.get(proposal)).status).toBe('approved');
  });

  it('refuse one wait too many, and free a place when a wait ends', async () => {
    const { agent, ben } = await limited({ waits: 1 });
    const proposal = await agent.propose('refund_order', refund);
    const waits = [agent.get(proposal, 60), agent.get(proposal, 60)];
    expect((await Promise.race(waits)).code).toBe('rate_limited');
    await ben.approve(proposal);
    await Promise.all(waits);
    expect((await agent.get(proposal, 60)).status).toBe('approved');
  });
});

it('lists only granted operations, and pages through proposals in their short form', async () => {
  const { agent, ben } = await setUp(
    (file) => (file.agents[0].grants = ['billing.refund', 'project.records.read@p_1']),
  );
  const { data } = (await agent.request('GET', '/api/v1/operations')).body;
  expect(data.map(({ name }) => name)).toEqual(['list_drafts', 'refund_order']);

  const made = [];
  for (const n of [1, 2, 3])
    made.unshift(await agent.propose('refund_order', { ...refund, amount: n }, { runId: `run-${n % 2}` }));
  await ben.reject(made[0]);
  const first = await listed(agent, '?limit=2');
  const second = await listed(agent, `?limit=2&cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(made.map(({ id }) => id));
  expect(second.nextCursor).toBeNull();
  expect(shortProposalSchema.strict().safeParse(first.data[0]).error).toBeUndefined();
  expect((await listed(agent, '?status=pending&runId=run-1')).data.map(({ id }) => id)).toEqual([made[2].id]);
});

describe('an operation that the agent runs', () => {
  async function permitted(change?) {
    const scene = await setUp(change);
    const proposal = await scene.agent.propose('deploy', { service: 'web' });
    await scene.ben.approve(proposal);
    return { ...scene, proposal, consumed: (await scene.agent.execute(proposal, { wait: 30 })).body };
  }

  it('gets one permit, which verifies against the public keys', async () => {
    const { agent, proposal, consumed } = await permitted();
    const keys = createLocalJWKSet((await agent.request('GET', '/.well-known/jwks.json')).body);
    const { payload } = await jwtVerify(consumed.permit, keys, { audience: 'deploy' });
    expect(payload).toMatchObject({
      jti: consumed.execution.effects[0].id,
      actionHash: proposal.actionHash,
      exp: payload.iat + 60,
    });
    expect(consumed.execution).toMatchObject({ status: 'running', executedBy: proposal.action.agentId });
    expect(JSON.stringify([await agent.get(proposal), await agent.execute(proposal)])).not.toContain('permit');
  });

  it('takes one outcome, which may be sent again but not changed', async () => {
    const { agent, proposal } = await permitted();
    const outcome = { status: 'succeeded', result: { release: 7 } };
    const evidence = [{ label: 'Build' }];
    const report = () => agent.report(proposal, { ...outcome, evidence });
    for (const reply of [await report(), await report()]) {
      expect([reply.status, reply.body.execution]).toMatchObject([200, outcome]);
    }
    const stored = 'SELECT result_evidence AS evidence FROM proposal_bodies WHERE proposal_id = $1';
    expect(await sql(stored, [proposal.id])).toEqual([{ evidence }]);
    expect((await agent.report(proposal, { status: 'failed' })).body.code).toBe('already_reported');
  });

  it('is unknown when no outcome comes in time, until one does', async () => {
    const { agent, proposal } = await permitted((file) => (named(file.operations, 'deploy').reportWithin = '100ms'));
    await expect
      .poll(async () => (await agent.get(proposal)).execution)
      .toMatchObject({ status: 'unknown', needsHuman: true });
    const { execution } = (await agent.report(proposal, { status: 'succeeded' })).body;
    expect(execution).toMatchObject({ status: 'succeeded', needsHuman: false, settlement: { how: 'late_reply' } });
  });

  it("cannot be left to the gate, reported early, or confused with the gate's own", async () => {
    const { agent } = await setUp();
    expect((await agent.send('deploy', { service: 'web' }, { executeOnApproval: true })).body.errors).toMatchObject([
      { path: 'executeOnApproval' },
    ]);
    expect(
      (await agent.report(await agent.propose('deploy', { service: 'web' }), { status: 'succeeded' })).body.code,
    ).toBe('proposal_pending');
    expect((await agent.report(await agent.propose('refund_order', refund), { status: 'succeeded' })).status).toBe(400);
  });
});

describe("a reviewer's edit", () => {
  it('makes an attributed successor with a new digest and no approvals, and the original cannot run', async () => {
    const { agent, ben, cy, target } = await setUp((file) => {
      const operation = named(file.operations, 'refund_order');
      operation.input.properties.pin = { type: 'string', writeOnly: true };
      operation.request.body.pin = '{{ args.pin }}';
    });
    const proposal = await agent.propose('refund_order', { ...refund, pin: 'secret-1234' });
    await cy.approve(proposal);

    const { successorId } = await editProposal(ben, {
      ...shown(proposal),
      arguments: { ...proposal.action.arguments, amount: 20 },
    });

    expect((await agent.execute(proposal)).body.proposal.ended).toMatchObject({
      cause: 'superseded',
      by: ben.memberId,
      successorId,
    });
    const successor = await agent.get({ id: successorId });
    expect(successor).toMatchObject({ status: 'pending', approvals: [], editedBy: ben.memberId });
    await cy.approve(successor);
    await agent.execute(successor, { wait: 30 });
    expect(target.effects.map(({ body }) => body)).toMatchObject([{ amount: 20, pin: 'secret-1234' }]);
    expect(
      await sql('SELECT 1 FROM proposal_bodies WHERE encrypted_secrets IS NOT NULL AND workspace_id = $1', [
        ben.workspaceId,
      ]),
    ).toEqual([]);
  });

  it("cannot reach past the agent's grants or the editor's", async () => {
    const { agent, ben, target } = await setUp((file) => {
      file.agents[0].grants = ['project.*@p_42', 'project.*@p_1'];
      named(file.members, 'ben').grants = ['project.*@p_42', 'project.*@p_2'];
    });
    for (const project of ['p_42', 'p_1', 'p_2']) target.addDrafts(1, project);
    const proposal = await agent.propose('delete_drafts', { project: 'p_42' });
    for (const project of ['p_1', 'p_2']) {
      await expect(editProposal(ben, { ...shown(proposal), arguments: { project } })).rejects.toMatchObject({
        code: 'forbidden',
      });
    }
    expect(target.requests).toHaveLength(1);
  });
});

it('approves one-click proposals together, all or none, and never a stronger one', async () => {
  const { agent, ben } = await setUp((file) => (file.policy.tiers[2].confirm = 'click'));
  const [a, b, strong] = await Promise.all(
    [1, 2, 900].map((amount) => agent.propose('refund_order', { ...refund, amount })),
  );
  await expect(approveTogether(ben, { proposals: [a, strong].map(shown) })).rejects.toMatchObject({
    code: 'forbidden',
  });
  await expect(
    approveTogether(ben, { proposals: [shown(a), { ...shown(b), actionHash: a.actionHash }] }),
  ).rejects.toMatchObject({ code: 'action_mismatch' });
  expect((await listed(agent, '?status=approved')).data).toEqual([]);

  expect(await approveTogether(ben, { proposals: [a, b].map(shown) })).toEqual({ approved: 2 });
});
