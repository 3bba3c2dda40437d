import { AsyncLocalStorage } from 'node:async_hooks';
import { GateError } from '@/lib/base/errors';
import { singleton } from '@/lib/base/singleton';
import { database } from './database';
import type { Prisma } from './generated/client';
import { CHANNEL } from './notices';

export type Db = Prisma.TransactionClient;

export type WorkspaceState = {
  id: string;
  slug: string;
  name: string;
  paused: boolean;
  policyVersion: number;
  listeners: string[];
};

/** One transaction, sealed inside one workspace by row security. */
export type Tx = {
  db: Db;
  /** As it stood once the authority lock was held. */
  workspace: WorkspaceState;
  /** The database's clock, read after the last lock that the transaction waited for. */
  now: Date;
  /** Wakes subscribers to these topics, on every instance, if the transaction commits. */
  announce: (...topics: string[]) => void;
  /** Collects items for `write`, which runs once with all of them just before the commit. */
  batch: <Item>(write: BatchWriter<Item>, item: Item) => void;
};

export type BatchWriter<Item> = (tx: Tx, items: Item[]) => Promise<unknown>;

/** `shared` to act on authority, `exclusive` to change it, `none` to read or to record what has already happened. */
export type AuthorityLock = 'none' | 'shared' | 'exclusive';

/** The only reasons to look past a workspace. The directory role's grants cover these and nothing more. */
export type WayAcross = 'sign-in' | 'key look-up' | 'workspace look-up' | 'signing keys' | 'due work';

/** In place of an id: creates the workspace in the same transaction. It has no policy version until one is saved. */
export type NewWorkspace = { id: string; slug: string; name: string };

const LOCK_TRIES = 3;
const TOPICS_PER_NOTICE = 100;

const openTransaction = singleton('transaction', () => new AsyncLocalStorage<{ open: boolean }>());

/** Runs `work` in one transaction. It may run again after a lock time-out, so it must make no network call. */
export async function inWorkspace<T>(
  workspace: string | NewWorkspace,
  lock: AuthorityLock,
  work: (tx: Tx) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await transaction((db) => runSealed(db, workspace, lock, work));
    } catch (error) {
      if (!lostALock(error)) throw error;
      if (tries === LOCK_TRIES) {
        throw new GateError('unavailable', 'The gate is busy and changed nothing. Try again.', {
          retryAfterSeconds: 1,
        });
      }
    }
  }
}

/** Runs `work` as a real change would run, then rolls it back. */
export async function rehearse<T>(
  workspace: string | NewWorkspace,
  lock: AuthorityLock,
  work: (tx: Tx) => Promise<T>,
): Promise<T> {
  const rollback = new Error('Rehearsal');
  let result: T | undefined;
  await inWorkspace(workspace, lock, async (tx) => {
    result = await work(tx);
    throw rollback;
  }).catch((error: unknown) => {
    if (error !== rollback) throw error;
  });
  return result as T;
}

/** A transaction under the directory role, which sees users and enough of each workspace to find it. */
export function acrossWorkspaces<T>(_why: WayAcross, work: (db: Db) => Promise<T>): Promise<T> {
  return transaction(async (db) => {
    await assumeRole(db, 'countersign_directory');
    return work(db);
  });
}

/** Steps into the directory role inside a workspace's transaction, so that a user and a member change together. */
export async function withDirectory<T>(tx: Tx, work: (db: Db) => Promise<T>): Promise<T> {
  await assumeRole(tx.db, 'countersign_directory');
  let result: T;
  try {
    result = await work(tx.db);
  } catch (error) {
    // After a database error this fails too, and the transaction is lost anyway.
    await assumeRole(tx.db, 'countersign_app').catch(() => {});
    throw error;
  }
  await assumeRole(tx.db, 'countersign_app');
  return result;
}

/** With one connection this would hang for ever, and with many it could drain the pool. */
export function refuseInsideTransaction(what: string): void {
  if (openTransaction.getStore()?.open) throw new Error(`${what} cannot run inside a transaction`);
}

async function transaction<T>(work: (db: Db) => Promise<T>): Promise<T> {
  refuseInsideTransaction('Another transaction');
  return database().prisma.$transaction(async (db) => {
    const state = { open: true };
    try {
      return await openTransaction.run(state, () => work(db));
    } finally {
      state.open = false;
    }
  });
}

async function assumeRole(db: Db, role: string): Promise<void> {
  await db.$executeRaw`SELECT set_config('role', ${role}, true)`;
}

async function runSealed<T>(
  db: Db,
  workspace: string | NewWorkspace,
  lock: AuthorityLock,
  work: (tx: Tx) => Promise<T>,
): Promise<T> {
  if (typeof workspace !== 'string') {
    await assumeRole(db, 'countersign_directory');
    await db.workspace.createMany({ data: { ...workspace, policyVersion: 0 }, skipDuplicates: true });
  }
  const id = typeof workspace === 'string' ? workspace : workspace.id;
  const [entered] = await db.$queryRaw<{ now: Date; workspace: WorkspaceState | null }[]>`
    SELECT * FROM enter_workspace(${id}, ${lock})`;
  if (!entered?.workspace) throw new GateError('not_found', 'There is no such workspace.');

  const topics = new Set<string>();
  const batches = new Map<BatchWriter<never>, unknown[]>();
  const tx: Tx = {
    db,
    workspace: entered.workspace,
    now: entered.now,
    announce: (...names) => names.forEach((name) => topics.add(name)),
    batch: (write, item) => void (batches.get(write)?.push(item) ?? batches.set(write, [item])),
  };
  const result = await work(tx);
  for (const [write, items] of batches) await write(tx, items as never[]);
  for (const pending = [...topics]; pending.length > 0;) {
    await db.$executeRaw`SELECT pg_notify(${CHANNEL}, ${pending.splice(0, TOPICS_PER_NOTICE).join(' ')})`;
  }
  return result;
}

/** PostgreSQL's lock_not_available and deadlock_detected, which Prisma nests in its error's `meta`. */
function lostALock(error: unknown): boolean {
  const { meta } = error as { meta?: { driverAdapterError?: { cause?: { originalCode?: string } } } };
  const code = meta?.driverAdapterError?.cause?.originalCode ?? (error as { cause?: { code?: string } }).cause?.code;
  return code === '55P03' || code === '40P01';
}
