import { type Batch, inBatch } from '@/lib/base/batches';
import { isGateError } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';
import { singleton } from '@/lib/base/singleton';
import { inOneTrip, inPipeline } from '@/lib/db/pipeline';
import { type SqlTx, retryingLostRaces } from '@/lib/db/sql-tx';
import { refuseInsideTransaction } from '@/lib/db/transaction';
import type { StoredConnection } from '@/lib/operations/connections/connection';
import { type Command, type CommandOf, type Kind, type ReplyTo, applyCommand } from '../transitions/commands';
import type { Next } from '../transitions/next';
import type { State } from '../transitions/state';
import { keepClaimedReads, takeClaimedState } from './claimed-reads';
import { commit } from './commit';
import { loadNamed, loadState } from './load';
import { lockOnly } from './lock-proposals';
import { type Wanted, candidateOf, proposerOf, wantedBy } from './wanted';

const MOST_COMMANDS = 64;
const MOST_BYTES = limits.actionBytes;

/** Wakes every instance's runner, for work that this one has left due. */
export const DUE_TOPIC = 'due';

/**
 * `take` is called in the tick in which `freeSlots` was read, and must start nothing unless `committed` gives true.
 * `begunAt` is `performance.now()` from before the transaction read the database's clock.
 */
export type Runner = {
  freeSlots: (connection: StoredConnection) => number;
  take: (workspaceId: string, next: Next[], committed: Promise<boolean>, begunAt: number) => void;
};

const attached = singleton<{ runner?: Runner }>('runner', () => ({}));

/** Under `--no-worker`, and once the process has begun to stop, there is none. */
export function attachRunner(runner: Runner | undefined): void {
  attached.runner = runner;
}

/** Carries a command out, with whatever else is waiting for its workspace. Answers once that has committed. */
export async function submit<K extends Kind>(workspaceId: string, command: CommandOf<K>): Promise<ReplyTo<K>> {
  refuseInsideTransaction('A command');
  // Only intake waits for agents' locks, so it has a lane of its own and never holds up a result.
  const lane = `${proposerOf(command as Command) ? 'intake' : 'life'} ${workspaceId}`;
  const run = (batch: Batch<Command, unknown>): Promise<void> => runBatch(workspaceId, batch);
  const reply = await inBatch(lane, command as Command, { size: sizeOf, run });
  if (isGateError(reply)) throw reply;
  return reply as ReplyTo<K>;
}

/** Carries commands out in the caller's transaction. Gives each one's reply or refusal. */
export async function submitIn<K extends Kind>(tx: SqlTx, commands: CommandOf<K>[]): Promise<(ReplyTo<K> | Error)[]> {
  const replies: unknown[] = [];
  for (const rest = [...commands] as unknown as Command[]; rest.length > 0;) {
    const batch = rest.splice(0, sizeOf(rest));
    const wanted = wantedBy(batch);
    const state = await loadState(tx, wanted, await loadNamed(tx, wanted));
    replies.push(...batch.map((command) => applyCommand(state, command)));
    await commit(tx, state);
    await tx.flush();
    if (state.next.length > 0) tx.announce(DUE_TOPIC);
  }
  return replies as (ReplyTo<K> | Error)[];
}

function sizeOf(waiting: Command[]): number {
  let bytes = 0;
  const isTooMany = (command: Command, index: number): boolean => {
    bytes += candidateOf(command)?.text.length ?? 0;
    // A reply may be as large as an action, and its size is not known without writing it out.
    if (command.kind === 'recordSend' || command.kind === 'recordCheck') bytes += MOST_BYTES / 32;
    return index > 0 && (index === MOST_COMMANDS || bytes > MOST_BYTES);
  };
  const size = waiting.findIndex(isTooMany);
  return size < 0 ? waiting.length : size;
}

async function runBatch(workspaceId: string, batch: Batch<Command, unknown>): Promise<void> {
  const commands = batch.map(({ item }) => item);
  const progress = { isSent: false };
  try {
    const replies = await transact(workspaceId, commands, progress);
    batch.forEach(({ resolve }, index) => resolve(replies[index]));
  } catch (error) {
    // Unless PostgreSQL refused a statement, the commit may have happened.
    if (progress.isSent && (error as { severity?: string }).severity !== 'ERROR') throw error;
    // So that a bad command fails alone. The lane does not wait, since one of them may be stuck behind a lock.
    void (async () => {
      for (const { item, resolve, reject } of batch) {
        await retryingLostRaces(() => transact(workspaceId, [item], progress)).then(
          ([reply]) => resolve(reply),
          reject,
        );
      }
    })();
  }
}

/** One transaction under the shared authority lock: load, the transitions in order, write. */
async function transact(workspaceId: string, commands: Command[], progress: { isSent: boolean }): Promise<unknown[]> {
  let begunAt = performance.now();
  let tellRunner = (_committed: boolean): void => {};
  const apply = async (tx: SqlTx, state: State): Promise<unknown[]> => {
    const { runner } = attached;
    state.freeSlots = runner?.freeSlots ?? null;
    const replies = commands.map((command) => applyCommand(state, command));
    keepClaimedReads(state);
    if (runner) runner.take(workspaceId, state.next, new Promise((resolve) => (tellRunner = resolve)), begunAt);
    else if (state.next.length > 0) tx.announce(DUE_TOPIC);
    await commit(tx, state);
    progress.isSent = true;
    return replies;
  };
  const loading = (wanted: Wanted): Promise<unknown[]> =>
    inPipeline(
      workspaceId,
      'shared',
      (sql) => ((begunAt = performance.now()), loadNamed({ sql, workspace: { id: workspaceId } }, wanted)),
      async (tx, named) => apply(tx, await loadState(tx, wanted, named)),
    );
  const knowing = (state: State): Promise<unknown[]> =>
    inOneTrip(
      state,
      (sql) => lockOnly(sql, workspaceId, [...state.proposals.keys()]),
      (tx) => apply(tx, state),
    );
  try {
    const known = takeClaimedState(commands);
    const replies = await (known ? knowing(known) : loading(wantedBy(commands, attached.runner?.freeSlots)));
    tellRunner(true);
    return replies;
  } finally {
    tellRunner(false);
  }
}
