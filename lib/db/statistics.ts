import { database } from './database';

/**
 * Analyses each table that has doubled since it was last analysed. Prepared statements keep their plans until then, and
 * one made for a near-empty table reads every row: autovacuum comes round too seldom for a young gate under load.
 */
export async function analyseOutgrownTables(): Promise<void> {
  const { pool } = database();
  const { rows } = await pool.query<{ name: string }>(`
    SELECT oid::regclass::text AS name FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
      AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 4`);
  if (rows.length > 0) await pool.query(`ANALYZE (SKIP_LOCKED) ${rows.map(({ name }) => name).join()}`);
}
