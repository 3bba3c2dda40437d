import { GateError } from '@/lib/base/errors';
import { database } from './database';
import type { Prisma } from './generated/client';
import { publish } from './notices';
import { currentSession, joinWhenUsed } from './prisma-client';
import { Session } from './session';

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
  /** The same transaction without Prisma, for `rows.ts`. */
  session: Session;
  /** As it stood once the authority lock was held. */
  workspace: WorkspaceState;
  /** The database's clock, read after the last lock that the transaction waited for. */
  now: Date;
  /** `performance.now()` from before the transaction began, and so from no later than `now`. */
  localStart: number;
  /** Runs once the transaction has committed, if the process lives that long. It must not throw. */
  afterCommit: (action: () => void) => void;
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

/** Runs `work` in one transaction. It may run again after a lock time-out, so it must make no network call. */
export function inWorkspace<T>(
  workspace: string | NewWorkspace,
  lock: AuthorityLock,
  work: (tx: Tx) => Promise<T>,
): Promise<T> {
  return untilLocked(workspace, lock, async (tx, entered) => (await entered, work(tx)));
}

/**
 * As `inWorkspace`, in one round trip fewer: the first statements of `work` go out right behind the one that enters the
 * workspace. Until one of them has been answered, `tx` gives the workspace's id, and throws for its state or the time.
 */
export function inWorkspaceEagerly<T>(
  workspaceId: string,
  lock: AuthorityLock,
  work: (tx: Tx) => Promise<T>,
): Promise<T> {
  return untilLocked(workspaceId, lock, async (tx, entered) => {
    const [entry, result] = await Promise.allSettled([entered, work(tx)]);
    if (entry.status === 'rejected') throw entry.reason;
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

type Work<T> = (tx: Tx, entered: Promise<void>) => Promise<T>;

async function untilLocked<T>(workspace: string | NewWorkspace, lock: AuthorityLock, work: Work<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      const actions: (() => void)[] = [];
      const result = await transaction((db, session) =>
        runSealed({ db, session, afterCommit: (action) => actions.push(action) }, workspace, lock, work),
      );
      for (const action of actions) action();
      return result;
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
  tx.session.workspaceId = null;
  let result: T;
  try {
    result = await work(tx.db);
  } catch (error) {
    // After a database error this fails too, and the transaction is lost anyway.
    await assumeRole(tx.db, 'countersign_app').catch(() => {});
    throw error;
  } finally {
    tx.session.workspaceId = tx.workspace.id;
  }
  await assumeRole(tx.db, 'countersign_app');
  return result;
}

/** With one connection this would hang for ever, and with many it could drain the pool. */
export function refuseInsideTransaction(what: string): void {
  if (currentSession.getStore()?.open) throw new Error(`${what} cannot run inside a transaction`);
}

async function transaction<T>(work: (db: Db, session: Session) => Promise<T>): Promise<T> {
  refuseInsideTransaction('Another transaction');
  const { pool, prisma } = database();
  const client = await pool.connect();
  const session = new Session(client);
  const { db, leave } = joinWhenUsed(prisma, session);
  let reusable = true;
  try {
    session.begin();
    const result = await currentSession.run(session, () => work(db, session));
    await session.commit();
    return result;
  } catch (error) {
    session.open = false;
    reusable = await session.rollback();
    throw String(error).includes('current transaction is aborted') ? session.failure : error;
  } finally {
    session.open = false;
    leave();
    client.release(!reusable);
  }
}

async function assumeRole(db: Db, role: string): Promise<void> {
  await db.$executeRaw`SELECT set_config('role', ${role}, true)`;
}

async function runSealed<T>(
  begun: Pick<Tx, 'db' | 'session' | 'afterCommit'>,
  workspace: string | NewWorkspace,
  lock: AuthorityLock,
  work: Work<T>,
): Promise<T> {
  const { db, session } = begun;
  const localStart = performance.now();
  if (typeof workspace !== 'string') {
    await assumeRole(db, 'countersign_directory');
    await db.workspace.createMany({ data: { ...workspace, policyVersion: 0 }, skipDuplicates: true });
  }
  const id = typeof workspace === 'string' ? workspace : workspace.id;
  session.workspaceId = id;
  const topics = new Set<string>();
  const batches = new Map<BatchWriter<never>, unknown[]>();
  const tx: Tx = {
    ...begun,
    localStart,
    workspace: notYetKnown<WorkspaceState>({ id }),
    now: notYetKnown<Date>({}),
    announce: (...names) => names.forEach((name) => topics.add(name)),
    batch: (write, item) => void (batches.get(write)?.push(item) ?? batches.set(write, [item])),
  };
  const result = await work(tx, enter(tx, lock));
  for (const [write, items] of batches) await write(tx, items as never[]);
  if (topics.size > 0) tx.afterCommit(() => publish(topics));
  return result;
}

async function enter(tx: Tx, lock: AuthorityLock): Promise<void> {
  const { rows } = await tx.session.query({
    text: 'SELECT * FROM enter_workspace($1, $2)',
    values: [tx.workspace.id, lock],
  });
  const [entered] = rows as { now: Date; workspace: WorkspaceState | null }[];
  if (!entered?.workspace) throw new GateError('not_found', 'There is no such workspace.');
  Object.assign(tx, entered);
}

function notYetKnown<Whole extends object>(known: Partial<Whole>): Whole {
  return new Proxy(known as Whole, {
    get: (_, key) => {
      if (Object.hasOwn(known, key)) return known[key as keyof Whole];
      throw new Error('The workspace has not been entered yet');
    },
  });
}

/** PostgreSQL's lock_not_available and deadlock_detected, as `pg` gives them or nested in Prisma's error. */
function lostALock(error: unknown): boolean {
  type Coded = { code?: string; cause?: { originalCode?: string }; meta?: { driverAdapterError?: Coded } };
  const { code, cause, meta } = error as Coded;
  return ['55P03', '40P01'].includes(
    meta?.driverAdapterError?.cause?.originalCode ?? cause?.originalCode ?? code ?? '',
  );
}
