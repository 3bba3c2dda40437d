import pg from 'pg';
import { log } from '@/lib/base/log';
import { settings } from '@/lib/base/settings';
import { type Database, setDatabase } from './database';
import { openEmbedded } from './embedded';
import { listen } from './notices';
import { createPrismaClient } from './prisma-client';

const POOL_SIZE = 10;

/** Opens the database that the settings name, for the whole process. It does not migrate. */
export async function openDatabase(): Promise<Database> {
  const { databaseUrl, dataDir } = settings();
  const source = databaseUrl ? openPostgres(databaseUrl) : await openEmbedded(dataDir);
  const { pool } = source;
  pool.on('error', (error) => log.warn({ cause: error.message }, 'An idle database connection closed'));
  // A connection that breaks while in use fails its queries too, and that is where it is handled.
  pool.on('connect', (client) => client.on('error', () => {}));
  // The embedded database has no other instance to hear from.
  const stopListening = databaseUrl ? await listen(databaseUrl) : null;

  const prisma = createPrismaClient(pool);
  const opened: Database = {
    kind: databaseUrl ? 'postgres' : 'embedded',
    pool,
    prisma,
    close: async () => {
      await stopListening?.();
      await prisma.$disconnect();
      await source.close();
      setDatabase(undefined);
    },
  };
  setDatabase(opened);
  return opened;
}

function openPostgres(connectionString: string): { pool: pg.Pool; close: () => Promise<void> } {
  const pool = new pg.Pool({
    connectionString,
    max: POOL_SIZE,
    pipeline: true,
    connectionTimeoutMillis: 60_000,
    options: '-c TimeZone=UTC',
    application_name: 'countersign',
    // A frozen instance must not hold its locks against the others for ever.
    idle_in_transaction_session_timeout: 30_000,
    idleTimeoutMillis: 60_000,
  });
  return { pool, close: () => pool.end() };
}
