import { hash } from 'node:crypto';
import { GateError } from '@/lib/base/errors';
import { publish } from './notices';

export type WorkspaceState = {
  id: string;
  slug: string;
  name: string;
  paused: boolean;
  policyVersion: number;
  listeners: string[];
};

/** Runs one statement with `$1`, `$2`… as its parameters. */
export type Sql = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;

/** One transaction, sealed inside one workspace by row security. Prisma's and the store's both have this much. */
export type SqlTx = {
  sql: Sql;
  lock: AuthorityLock;
  /** As it stood once the authority lock was held. */
  workspace: WorkspaceState;
  /** The database's clock, read after the last lock that the transaction waited for. */
  now: Date;
  /** Runs once the transaction has committed, if the process lives that long. It must not throw. */
  afterCommit: (action: () => void) => void;
  /** Wakes this topic's subscribers, on every instance, if the transaction commits. Only local ones get `news`. */
  announce: (topic: string, news?: unknown) => void;
  /** Collects items for `write`, which runs once with all of them before the commit. */
  batch: <Item>(write: BatchWriter<Item>, item: Item) => void;
  /** Writes what `batch` has collected so far. */
  flush: () => Promise<unknown>;
};

/** As much of a transaction as there is before the workspace has been read. */
export type Reader = { sql: Sql; workspace: { id: string } };

/** It must issue its statements before it first waits, since the commit may follow right behind them. */
export type BatchWriter<Item> = (tx: SqlTx, items: Item[]) => Promise<unknown>;

/** `shared` to act on authority, `exclusive` to change it, `none` to read or to record what has already happened. */
export type AuthorityLock = 'none' | 'shared' | 'exclusive';

const LOCK_TRIES = 3;
/** Statements are prepared by name, up to this many, since the text of some varies without end. */
const MOST_PREPARED = 2000;
const names = new Map<string, string>();

/** Empty for a statement that is not worth preparing. */
export function statementName(text: string): string {
  if (!names.has(text) && names.size < MOST_PREPARED && text.length < 20_000) names.set(text, hash('sha1', text));
  return names.get(text) ?? '';
}

/** Its owner calls `tx.flush` before the commit, and `committed` after it. */
export type Entered = { tx: SqlTx; committed: () => void };

export type Seen = Pick<SqlTx, 'workspace' | 'now'>;

/** Seals the transaction that `sql` runs in. */
export async function enterWorkspace(sql: Sql, workspaceId: string, lock: AuthorityLock): Promise<Entered> {
  const [seen] = await sql<Partial<Seen>>('SELECT * FROM enter_workspace($1, $2)', workspaceId, lock);
  if (!seen?.workspace) throw new GateError('not_found', 'There is no such workspace.');
  return asEntered(sql, lock, seen as Seen);
}

export function asEntered(sql: Sql, lock: AuthorityLock, { workspace, now }: Seen): Entered {
  const actions: (() => void)[] = [];
  const topics = new Map<string, unknown>();
  const batches = new Map<BatchWriter<never>, unknown[]>();
  const tx: SqlTx = {
    sql,
    lock,
    workspace,
    now,
    afterCommit: (action) => void actions.push(action),
    announce: (topic, news) => void topics.set(topic, news),
    batch: (write, item) => void (batches.get(write)?.push(item) ?? batches.set(write, [item])),
    flush: () => {
      const due = [...batches];
      batches.clear();
      return Promise.all(due.map(([write, items]) => write(tx, items as never[])));
    },
  };
  const committed = (): void => {
    for (const action of actions) action();
    if (topics.size > 0) publish(topics);
  };
  return { tx, committed };
}

/** Runs a transaction again if it lost to another, which it can only have done by rolling back. */
export async function retryingLostRaces<T>(transact: () => Promise<T>): Promise<T> {
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    try {
      return await transact();
    } catch (error) {
      if (!lostARace(error)) throw error;
    }
  }
  throw new GateError('unavailable', 'The gate is busy and changed nothing. Try again.', { retryAfterSeconds: 1 });
}

/** lock_not_available, deadlock_detected and serialization_failure, as `pg` gives them or nested in Prisma's error. */
function lostARace(error: unknown): boolean {
  type Coded = { code?: string; cause?: { originalCode?: string }; meta?: { driverAdapterError?: Coded } };
  const { code, cause, meta } = error as Coded;
  return ['55P03', '40P01', '40001'].includes(
    meta?.driverAdapterError?.cause?.originalCode ?? cause?.originalCode ?? code ?? '',
  );
}
