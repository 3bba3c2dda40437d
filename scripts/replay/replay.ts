import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { demoWorkspace } from '@/cli/demo-workspace';
import { newSecrets } from '@/demo/saved-demo';
import type { ShopState } from '@/demo/shop/ledger';
import type { Records } from '@/demo/shop/records';
import { startShop } from '@/demo/shop/shop';
import type { MemberRef } from '@/lib/access/standing';
import type { Action } from '@/lib/action/action';
import { inWorkspace } from '@/lib/db/transaction';
import { approve } from '@/lib/proposals/review/approve';
import { typedConfirmation } from '@/lib/proposals/review/confirmation';
import { applyWorkspace } from '@/lib/workspace/apply-workspace';
import { requireWorkspaceId } from '@/lib/workspace/find-workspace';

export type Write = { operation: string; arguments: object; valid: boolean; cost: string | null };
export type Task = { task: number; writes: Write[] };

/** `approvals` is how many a write took, and null for one that was refused. `fault` is what went wrong. */
export type Outcome = { task: number; write: Write; approvals: number | null; fault: string | null };

/** A proposal or a problem. */
type Reply = {
  id: string;
  status: string | number;
  code?: string;
  detail?: string;
  action: Action;
  actionHash: string;
  approvals: unknown[];
  execution: { status: string; effects: { id: string }[] } | null;
  data: unknown[];
};

type Stage = {
  shop: ShopState;
  reviewers: MemberRef[];
  call: (path: string, body?: object) => Promise<Reply>;
};

/** Sends every write through a gate in this process to the sample shop, each task from the untouched records. */
export async function* replay(gateUrl: string, records: Records, tasks: Task[]): AsyncGenerator<Outcome> {
  const secrets = newSecrets();
  const state: ShopState = { records, ledger: [] };
  const shop = await startShop({ state, token: secrets.SHOP_TOKEN });
  try {
    const workspace = { ...demoWorkspace(secrets, shop.url), slug: `replay-${randomUUID().slice(0, 8)}` };
    // The demo's pause for second thoughts is of no use to a script.
    for (const tier of workspace.policy.tiers) delete tier.delay;
    await applyWorkspace(workspace.slug, workspace);
    const stage = {
      shop: state,
      reviewers: await reviewersOf(workspace.slug),
      call: caller(gateUrl, secrets.DEMO_AGENT_KEY),
    };

    for (const { task, writes } of tasks) {
      state.records = structuredClone(records);
      for (const write of writes) {
        yield await (write.valid ? carryOut : seeRefused)(stage, `task-${task}`, write).then(
          (approvals) => ({ task, write, approvals, fault: null }),
          (error: Error) => ({ task, write, approvals: null, fault: error.message }),
        );
      }
    }
    // Last, so that a late second delivery would show.
    const keys = state.ledger.map(({ key }) => key);
    assert.equal(new Set(keys).size, keys.length, 'The shop applied an effect twice');
  } finally {
    await shop.stop();
  }
}

async function carryOut({ shop, reviewers, call }: Stage, runId: string, write: Write): Promise<number> {
  const entries = shop.ledger.length;
  const { id, status, detail, action, actionHash } = await propose(call, runId, write);
  assert.equal(status, 'pending', `It should wait for a person, but the gate said: ${detail ?? status}`);
  assert.equal(action.cost?.amount ?? null, write.cost, `The gate's cost is ${action.cost?.amount}, not ${write.cost}`);

  const typed = typedConfirmation({ ...action, recipientCount: action.recipients.length }).answer;
  for (const reviewer of reviewers) {
    assert.equal(shop.ledger.length, entries, 'The shop changed before the last approval');
    if ((await approve(reviewer, { proposalId: id, actionHash, typed })).stillNeeded === 0) break;
  }
  const { execution, approvals } = await call(`/${id}?wait=60`);
  assert.equal(execution?.status, 'succeeded', `Its execution is ${execution?.status}`);

  const applied = shop.ledger
    .slice(entries)
    .map(({ key, cents }) => [key, cents === undefined ? null : (cents / 100).toFixed(2)]);
  assert.deepEqual(
    applied,
    [[execution.effects[0]?.id, write.cost]],
    `The shop's ledger has ${JSON.stringify(applied)}`,
  );
  return approvals.length;
}

async function seeRefused({ shop, call }: Stage, runId: string, write: Write): Promise<null> {
  const count = async (): Promise<number[]> => [(await call(`?runId=${runId}`)).data.length, shop.ledger.length];
  const before = await count();
  const { code, status } = await propose(call, runId, write);
  assert.equal(code, 'condition_failed', `A condition should refuse it, but the gate said: ${code ?? status}`);
  assert.deepEqual(await count(), before, 'The refusal left a proposal or an effect behind');
  return null;
}

function propose(call: Stage['call'], runId: string, write: Write): Promise<Reply> {
  return call('', { operation: write.operation, arguments: write.arguments, runId, executeOnApproval: true });
}

function caller(gateUrl: string, key: string): Stage['call'] {
  return async (path, body) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const request = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    return (await fetch(`${gateUrl}/api/v1/proposals${path}`, { headers, ...request })).json();
  };
}

async function reviewersOf(slug: string): Promise<MemberRef[]> {
  const workspaceId = await requireWorkspaceId(slug);
  const members = await inWorkspace(workspaceId, 'none', (tx) =>
    tx.db.member.findMany({ where: { role: 'reviewer' } }),
  );
  return members.map(({ id }) => ({ workspaceId, memberId: id }));
}
