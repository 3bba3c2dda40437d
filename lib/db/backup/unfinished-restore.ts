import { database } from '../database';

export async function requireRestoreFinished(): Promise<void> {
  const { rowCount } = await database().pool.query('SELECT FROM unfinished_restores');
  if (rowCount) throw new Error('A restore was interrupted. Finish it with: countersign after-restore');
}

export async function noteRestoreFinished(): Promise<void> {
  await database().pool.query('DELETE FROM unfinished_restores');
}
