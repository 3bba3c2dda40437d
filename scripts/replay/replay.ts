import assert from 'node:assert/strict';
import type { Records } from '@/demo/shop/records';
import { openStage, type Reply, type Stage } from './stage';

export type Write = { operation: string; arguments: object; valid: boolean; cost: string | null };
export type Task = { task: number; writes: Write[] };

/** `approvals` is how many a write took, and null for one that was refused. `fault` is what went wrong. */
export type Outcome = { task: number; write: Write; approvals: number | null; fault: string | null };

/** Sends every write through a gate in this process to the sample shop, each task from the untouched records. */
export async function* replay(gateUrl: string, records: Records, tasks: Task[]): AsyncGenerator<Outcome> {
  const stage = await openStage(gateUrl, records);
  try {
    for (const { task, writes } of tasks) {
      stage.shop.records = structuredClone(records);
      for (const write of writes) {
        yield await (write.valid ? carryOut : seeRefused)(stage, `task-${task}`, write).then(
          (approvals) => ({ task, write, approvals, fault: null }),
          (error: Error) => ({ task, write, approvals: null, fault: error.message }),
        );
      }
    }
  } finally {
    await stage.close();
  }
}

async function carryOut({ shop, approveFully, call }: Stage, runId: string, write: Write): Promise<number> {
  const entries = shop.ledger.length;
  const proposal = await propose(call, runId, write);
  const { id, status, detail, action } = proposal;
  assert.equal(status, 'pending', `It should wait for a person, but the gate said: ${detail ?? status}`);
  assert.equal(action.cost?.amount ?? null, write.cost, `The gate's cost is ${action.cost?.amount}, not ${write.cost}`);

  assert.equal(shop.ledger.length, entries, 'The shop changed before any approval');

  await approveFully(proposal);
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
