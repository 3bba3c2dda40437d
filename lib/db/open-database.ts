import { hash } from 'node:crypto';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { log } from '@/lib/base/log';
import { settings } from '@/lib/base/settings';
import { type Database, setDatabase } from './database';
import { openEmbedded } from './embedded';
import { PrismaClient } from './generated/client';
import { listen } from './notices';

const POOL_SIZE = 10;

/** Opens the database that the settings name, for the whole process. It does not migrate. */
export async function openDatabase(): Promise<Database> {
  const { databaseUrl, dataDir } = settings();
  const source = databaseUrl ? openPostgres(databaseUrl) : await openEmbedded(dataDir);
  const { pool } = source;
  pool.on('error', (error) => log.warn({ cause: error.message }, 'An idle database connection closed'));
  const stopListening = await listen(pool, databaseUrl);

  // Named statements are planned once per connection.
  const adapter = new PrismaPg(pool, { statementNameGenerator: ({ sql }) => hash('sha1', sql) });
  const prisma = new PrismaClient({ adapter, transactionOptions: { maxWait: 60_000, timeout: 120_000 } });
  const opened: Database = {
    kind: databaseUrl ? 'postgres' : 'embedded',
    pool,
    prisma,
    close: async () => {
      await stopListening();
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
    options: '-c TimeZone=UTC',
    application_name: 'countersign',
    // A frozen instance must not hold its locks against the others for ever.
    idle_in_transaction_session_timeout: 30_000,
    idleTimeoutMillis: 60_000,
  });
  return { pool, close: () => pool.end() };
}
