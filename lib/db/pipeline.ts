import type pg from 'pg';
import { database } from './database';
import {
  type AuthorityLock,
  type Entered,
  type Seen,
  type Sql,
  type SqlTx,
  asEntered,
  enterWorkspace,
  statementName,
} from './sql-tx';

/** Every statement here finds its rows by key. Left to guess from an array's size, the planner may read whole tables. */
const BEGIN = `BEGIN; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off; SET LOCAL jit = off`;

const ENTER_AS_SEEN = `SELECT require_rows(count(*), 1, 'workspaces') FROM enter_workspace($1, 'shared')
  WHERE workspace::jsonb = $2::jsonb`;

/**
 * A transaction in prepared SQL alone, where statements that are issued together cost one round trip. `read` shares the
 * first with entering the workspace, and what `work` gives to `tx.batch` shares the last with the commit.
 */
export function inPipeline<Read, Result>(
  workspaceId: string,
  lock: AuthorityLock,
  read: (sql: Sql) => Promise<Read>,
  work: (tx: SqlTx, read: Read) => Promise<Result> | Result,
): Promise<Result> {
  return pipelined(async (sql, begun) => {
    const [, entered, found] = await Promise.all([begun, enterWorkspace(sql, workspaceId, lock), read(sql)]);
    return { ...entered, result: await work(entered.tx, found) };
  });
}

/**
 * Writes, under the shared authority lock, what was decided from an earlier transaction's view of the workspace. It
 * waits for no answer before the commit, and fails as a lost race if the workspace is no longer as it was seen.
 */
export function inOneTrip<Result>(
  seen: Seen,
  lockRows: (sql: Sql) => Promise<unknown>,
  write: (tx: SqlTx) => Promise<Result>,
): Promise<Result> {
  return pipelined(async (sql, begun) => {
    const { workspace } = seen;
    const sent = Promise.all([begun, sql(ENTER_AS_SEEN, workspace.id, JSON.stringify(workspace)), lockRows(sql)]);
    // It is waited for with the commit, if that is reached.
    sent.catch(() => {});
    // They go out at the end of this tick, and PostgreSQL runs them while `write` works out the rest.
    await new Promise((resolve) => process.nextTick(resolve));
    const entered = asEntered(sql, 'shared', seen);
    return { ...entered, sent, result: await write(entered.tx) };
  });
}

async function pipelined<Result>(
  work: (sql: Sql, begun: Promise<unknown>) => Promise<Entered & { result: Result; sent?: Promise<unknown> }>,
): Promise<Result> {
  const client = await database().pool.connect();
  let failure: unknown;
  // The statements behind one that fails say only that the transaction is aborted, and may be heard of first.
  const send = (query: pg.QueryConfig): Promise<pg.QueryResult> =>
    sendOn(client, query).catch((error: unknown) => Promise.reject((failure ??= error)));
  let open = true;
  const sql: Sql = async <Row>(text: string, ...values: unknown[]) => {
    if (!open) throw new Error('The transaction has ended');
    return (await send({ name: statementName(text), text, values })).rows as Row[];
  };
  try {
    const { tx, committed, result, sent } = await work(sql, send({ text: BEGIN }));
    const flushed = tx.flush();
    open = false;
    // After a statement that failed, PostgreSQL takes COMMIT for ROLLBACK.
    await Promise.all([sent, flushed, send({ text: 'COMMIT' })]);
    client.release();
    queueMicrotask(committed);
    return result;
  } catch (error) {
    open = false;
    await send({ text: 'ROLLBACK' }).then(
      () => client.release(),
      () => client.release(true),
    );
    throw error;
  }
}

/** All that is sent in one tick goes out in one write. */
function sendOn(client: pg.PoolClient, query: pg.QueryConfig): Promise<pg.QueryResult> {
  const { stream } = (client as pg.PoolClient & { connection: pg.Connection }).connection;
  if (stream.writableCorked === 0) {
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
  return client.query(query);
}
