import path from 'node:path';
import type pg from 'pg';
import Postgrator from 'postgrator';
import { packageRoot } from '@/lib/base/package-root';
import { MIGRATION_LOCK } from './database';

/** PostgreSQL's codes for a missing privilege and for a table that exists already. */
const NOT_OURS = ['42501', '42P07'];
const OWN_IT = 'The gate must own its database and every table in it: see "Roles" in docs/deployment.md.';

/** Applies every pending migration in one transaction. Migrators on other instances wait their turn. */
export async function migrate(pool: pg.Pool): Promise<string[]> {
  const client = await pool.connect();
  try {
    await client.query(`BEGIN; SELECT ${MIGRATION_LOCK}`);
    const postgrator = new Postgrator({
      driver: 'pg',
      migrationPattern: path.join(packageRoot(), 'prisma', 'migrations', '*.sql').replaceAll(path.sep, '/'),
      schemaTable: 'schema_versions',
      newline: 'LF',
      execQuery: (sql) => client.query(sql),
    });
    if ((await postgrator.getDatabaseVersion()) > (await postgrator.getMaxVersion())) {
      throw new Error('This database was written by a newer release of Countersign. Upgrade this installation.');
    }
    const applied = await postgrator.migrate();
    await client.query('COMMIT');
    return applied.map(({ name }) => name);
  } catch (error) {
    await client.query('ROLLBACK');
    const { code = '', message } = error as pg.DatabaseError;
    throw NOT_OURS.includes(code) ? new Error(`${message}. ${OWN_IT}`, { cause: error }) : error;
  } finally {
    client.release();
  }
}
