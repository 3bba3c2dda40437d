import { namesADatabase } from '@/lib/base/settings';
import type { Database } from '@/lib/db/database';
import { migrate } from '@/lib/db/migrate';
import { openDatabase } from '@/lib/db/open-database';
import { contentsOfDatabase, requireNoOtherInstance } from '@/lib/db/whole-database';
import { openQueue } from '@/lib/jobs/queue';

/** Opens a database that a gate has used. With the wrong settings, a command must not succeed on a new one. */
export async function openExisting(): Promise<Database> {
  if (namesADatabase()) {
    const database = await openDatabase();
    if ((await contentsOfDatabase()) === 'gate') return database;
    await database.close();
  }
  throw new Error('There is no gate here, and nothing was done. Check DATABASE_URL or COUNTERSIGN_DATA_DIR.');
}

/** Opens a database that holds nothing of another program's. */
export async function openForRestore(): Promise<Database> {
  const database = await openDatabase();
  if ((await contentsOfDatabase()) !== 'other') return database;
  await database.close();
  throw new Error("This database is not empty: it holds another program's tables. Restore into a new one.");
}

/** Runs `work` alone on the migrated database. Unlike a gate's start, it neither needs nor makes a signing key. */
export async function withGateStopped<T>(open: () => Promise<Database>, work: () => Promise<T>): Promise<T> {
  const database = await open();
  try {
    await requireNoOtherInstance();
    await migrate(database.pool);
    // Jobs are only added here, which needs none of the queue's upkeep, and that would wait on locked tables.
    const closeQueue = await openQueue();
    await closeQueue();
    return await work();
  } finally {
    await database.close();
  }
}
