import { migrate } from '@/lib/db/migrate';
import { openDatabase } from '@/lib/db/open-database';
import { requireNoOtherInstance } from '@/lib/db/whole-database';
import { openQueue } from '@/lib/jobs/queue';

/** Runs `work` alone on the migrated database. Unlike a gate's start, it neither needs nor makes a signing key. */
export async function withGateStopped<T>(work: () => Promise<T>): Promise<T> {
  const database = await openDatabase();
  try {
    await requireNoOtherInstance();
    await migrate(database.pool);
    // Jobs are only added here, which needs none of the queue's upkeep, and that would wait on locked tables.
    await (
      await openQueue()
    )();
    return await work();
  } finally {
    await database.close();
  }
}
