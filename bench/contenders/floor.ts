// Four one-statement commits through `pg`, with no API, authentication or policy.
import pg from 'pg';
import { serve } from './contender';
import { postToCounter } from './post';

await serve(async ({ databaseUrl, counterUrl }) => {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  await pool.query('CREATE TABLE actions (name text PRIMARY KEY, payload text, status text, result text)');
  const move = (name: string, from: string, to: string, result: string | null = null): Promise<unknown> =>
    pool.query('UPDATE actions SET status = $3, result = $4 WHERE name = $1 AND status = $2', [name, from, to, result]);
  return {
    propose: async (name, payload) => {
      await pool.query(`INSERT INTO actions VALUES ($1, $2, 'pending') RETURNING status`, [name, payload]);
      return async () => {
        await move(name, 'pending', 'approved');
        await move(name, 'approved', 'sending');
        await move(name, 'sending', 'done', await postToCounter(counterUrl, name, payload));
      };
    },
  };
});
