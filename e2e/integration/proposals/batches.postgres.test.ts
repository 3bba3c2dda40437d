import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { theGate } from '@/lib/audit/record-event';
import { newId } from '@/lib/base/ids';
import { throttle, throttleInBlocks } from '@/lib/db/throttle';
import { type Tx, inWorkspace, rehearse } from '@/lib/db/transaction';
import { listOperations } from '@/lib/operations/load-operation';
import { prepareArgumentsOffThread } from '@/lib/operations/resolve/prepare-arguments';
import { resolveDraft, toCandidate } from '@/lib/proposals/intake/draft';
import { submit, submitIn } from '@/lib/proposals/store/submit';
import { revisionOf } from '@/lib/proposals/transitions/propose';
import { sharedGate, sql } from '../../support/gate';
import { setUp } from '../../support/scene';

const HISTORIES = 10;
const TABLES = 'proposals proposal_bodies approvals executions effects attempts idempotency_keys last_writes'.split(
  ' ',
);

const write = (name: string) => ({
  name,
  connection: 'crm',
  scope: 'billing.refund',
  impact: 'reversible',
  input: { type: 'object' },
  resources: { id: '{{ args.id }}', after: name },
  cost: { amount: '{{ args.amount }}', currency: 'USD' },
  request: { method: 'POST', path: `/${name}` },
});

/** Every limit is so low that a few commands reach it. */
function tightLimits(file) {
  file.operations = [write('set'), write('clear')];
  file.connections[0].concurrency = 1;
  file.policy.tiers[0].validFor = '6s';
  Object.assign(file.policy.tiers[2], { confirm: 'click', quorumWithin: '3s' });
  file.policy.exceptions = [
    { name: 'small', operation: '*', when: 'cost.amount < 10', tier: 'auto', budget: { per: '1h', actions: 4 } },
  ];
}

const small = fc.nat(1000);
const proposing = fc.record({
  kind: fc.constant('propose'),
  agent: fc.constantFrom(0, 0, 1),
  operation: fc.constantFrom('set', 'clear'),
  args: fc.record({ id: fc.constantFrom('a', 'b', 'c'), amount: fc.constantFrom(5, 5, 5, 100, 900) }),
  key: fc.constantFrom(null, null, null, null, 'k1', 'k2'),
  executeOnApproval: fc.constantFrom(true, true, false),
  supersedes: fc.constantFrom(...Array(9).fill(false), true),
  which: small,
});
const kinds = { approve: 5, advance: 8, execute: 2, withdraw: 1, reject: 1, cancel: 1, expire: 1 };
const acting = fc.record({
  kind: fc.constantFrom(...Object.entries(kinds).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  which: small,
  member: fc.nat(2),
  outcome: fc.constantFrom('applied', 'applied', 'applied', 'refused', 'unknown'),
});
const batchOf = (wish) =>
  fc.record({ afterMs: fc.constantFrom(1, 1000, 2500), wishes: fc.array(wish, { minLength: 6, maxLength: 12 }) });
/** As in the store, intake and the rest are batched apart. */
const history = fc.tuple(...[proposing, acting, acting, proposing, acting, proposing].map(batchOf));

const withoutNewIds = (value: unknown) => JSON.stringify(value).replace(/\b(apr|exe|eff|evt|chk)_\w{25}/g, '$1');

function summaryOf(reply): string {
  if (reply instanceof Error) return `${reply.code}: ${reply.message}`;
  if (reply?.is === 'new') return `new ${reply.proposal.status} ${reply.proposal.decision.steps.join(' ')}`;
  return JSON.stringify(reply ?? null);
}

/** Gives the store a clock that stands still, so that only the batching differs between two runs. */
function stopClock(tx: Tx, clock: { now: Date }) {
  const { sql: real } = tx;
  tx.sql = async (...statement) =>
    (await real(...statement)).map((row) => (row.now ? { ...row, now: clock.now } : row));
}

describe('a batch', () => {
  it('gives the replies, rows and events that its commands give one by one', async () => {
    const { workspaceId, ada, ben, cy } = await setUp(tightLimits);
    const agents = await sql('SELECT id FROM agents WHERE workspace_id = $1 ORDER BY name', [workspaceId]);
    const operations = await inWorkspace(workspaceId, 'none', listOperations);

    async function prepare(wish) {
      if (wish.kind !== 'propose') return wish;
      const agentId = agents[wish.agent].id;
      const operation = operations.find(({ name }) => name === wish.operation)!;
      const given = await prepareArgumentsOffThread(operation, { ...wish.args }, agentId);
      const candidate = await toCandidate(await resolveDraft(operation, given, { workspaceId, agentId }));
      const { argumentsHash } = candidate;
      const prepared = { revision: revisionOf(operation), area: null, argumentsHash, requestHash: argumentsHash };
      const { executeOnApproval } = wish;
      const intent = {
        reason: null,
        evidence: [],
        runId: null,
        ticket: null,
        expectedVersions: null,
        executeOnApproval,
      };
      return { ...wish, agentId, candidate, prepared, intent, mostOpen: 4 };
    }

    /** A command can name only what earlier batches made. */
    function toCommand(wish, known) {
      const fit = known.filter(({ status }) => (status === 'pending') === ['approve', 'withdraw'].includes(wish.kind));
      const { id: proposalId, actionHash, agentId, effectId } = fit[wish.which % fit.length] ?? { id: 'none' };
      if (wish.kind === 'propose') return { ...wish, proposalId: wish.supersedes ? proposalId : undefined };
      if (wish.kind === 'execute')
        return { kind: 'execute', proposalId, actor: { kind: 'agent', id: agentId }, belief: { actionHash } };
      if (wish.kind !== 'advance')
        return { kind: wish.kind, proposalId, actionHash, agentId, memberId: [ada, ben, cy][wish.member].memberId };
      if (!effectId) return { kind: 'takeUp', proposalId, hasSlot: true };
      const sent = { outcome: wish.outcome, detail: 'So it went.', reply: null, result: null, receipt: null };
      return {
        kind: 'recordSend',
        proposalId,
        sent,
        call: { operation: { id: 'none', version: 1 }, effect: { id: effectId, attempts: [{}] } },
      };
    }

    const play = (batches, now: Date, singly: boolean) =>
      rehearse(workspaceId, 'shared', async (tx) => {
        const clock = { now };
        const replies: string[] = [];
        stopClock(tx, clock);
        for (const { afterMs, wishes } of batches) {
          clock.now = new Date(+clock.now + afterMs);
          const known = await tx.sql(`
            SELECT p.id, p.status, action_hash AS "actionHash", agent_id AS "agentId", t.effect_id AS "effectId"
            FROM proposals p LEFT JOIN executions e ON e.proposal_id = p.id LEFT JOIN effects f ON f.execution_id = e.id
            LEFT JOIN attempts t ON t.effect_id = f.id WHERE ended_at IS NULL AND settled_at IS NULL ORDER BY p.id`);
          const commands = wishes.map((wish) => toCommand(wish, known));
          for (const some of singly ? commands.map((one) => [one]) : [commands]) {
            replies.push(...(await submitIn(tx, some)).map((reply) => withoutNewIds(summaryOf(reply))));
          }
        }
        const read = async (rows: string) => (await tx.sql(`SELECT to_json(t) AS row FROM ${rows}`)).map(withoutNewIds);
        const stored = { events: await read('events t WHERE proposal_id IS NOT NULL ORDER BY id') };
        for (const table of TABLES) stored[table] = (await read(`${table} t`)).sort();
        return { replies, ...stored };
      });

    const replies: string[] = [];
    for (const batches of fc.sample(history, { seed: 1, numRuns: HISTORIES, unbiased: true })) {
      for (const batch of batches) batch.wishes = await Promise.all(batch.wishes.map(prepare));
      const now = new Date();
      const batched = await play(batches, now, false);
      expect(batched).toEqual(await play(batches, now, true));
      replies.push(...batched.replies);
    }
    const reached = [
      /"repeat.",/,
      /possible_repeat/,
      /key-used/,
      /budget/,
      /open proposals/,
      /So much is waiting/,
      /stillNeeded.":1/,
      /stillNeeded.":0/,
      /wait-for-write/,
    ];
    expect(reached.filter((pattern) => !replies.some((reply) => pattern.test(reply)))).toEqual([]);
  });

  it('is one transaction, and a bad command in it fails alone', async () => {
    const { workspaceId, agent } = await setUp();
    const proposals = await Promise.all([...'abcdef'].map((service) => agent.propose('deploy', { service })));
    const cancel = (n: number) => ({
      kind: 'cancel',
      proposalId: proposals[n].id,
      agentId: proposals[n].action.agentId,
    });
    const together = async (...commands) =>
      (await Promise.allSettled(commands.map((command) => submit(workspaceId, command)))).map(({ status }) => status);
    const revocations = `SELECT count(*)::int AS events, count(DISTINCT xmin::text)::int AS commits FROM events
      WHERE workspace_id = $1 AND type = 'proposal.revoked'`;
    await together(cancel(0), cancel(1));
    expect(await sql(revocations, [workspaceId])).toEqual([{ events: 2, commits: 1 }]);

    const throws = { kind: 'revoke', proposalId: proposals[0].id, ending: { cause: 'restored' } };
    const unstorable = { kind: 'logRefusal', actor: theGate, what: '\0', code: 'forbidden' };
    expect(await together(cancel(2), throws, cancel(3))).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await together(cancel(4), unstorable, cancel(5))).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await sql(revocations, [workspaceId])).toMatchObject([{ events: 6 }]);
  });

  it('fails if a row is not in the status that it loaded', async () => {
    const { workspaceId, agent } = await setUp();
    const { id: proposalId, action } = await agent.propose('deploy', { service: 'api' });
    const failure = await rehearse(workspaceId, 'shared', (tx) => {
      const { sql: real } = tx;
      tx.sql = async (text, ...values) => {
        if (text.includes('UPDATE proposals'))
          await real(`UPDATE proposals SET status = 'approved', approved_at = now(), not_before = now()`);
        return real(text, ...values);
      };
      return submitIn(tx, [{ kind: 'cancel', proposalId, agentId: action.agentId }]).catch((error) => error);
    });
    expect(failure.message).toContain('Only 0 of 1 rows of proposals were as expected');
  });
});

describe('a throttle that counts in blocks', () => {
  const use = (key: string, times: number, allowance) =>
    Promise.all(Array.from({ length: times }, () => throttleInBlocks(key, allowance)));

  it('allows exactly what other instances have left, and says how long to wait', async () => {
    await sharedGate();
    const [key, allowance] = [newId('key'), { count: 250, perSeconds: 600 }];
    await use(key, 1, allowance);
    expect(await sql('SELECT points FROM throttles WHERE key = $1', [key])).toEqual([{ points: 3 }]);
    for (let uses = 0; uses < 5; uses++) await throttle(key, allowance);
    const waits = await use(key, 300, allowance);
    expect(waits.filter((seconds) => seconds === 0)).toHaveLength(244);
    expect(waits.filter((seconds) => seconds > 500 && seconds <= 600)).toHaveLength(56);
  });

  it('allows more once its window has passed', async () => {
    await sharedGate();
    const [key, allowance] = [newId('key'), { count: 1, perSeconds: 1 }];
    expect(await use(key, 2, allowance)).toEqual([0, 1]);
    await sleep(1050);
    expect(await use(key, 2, allowance)).toEqual([0, 1]);
  });
});
