import { existsSync } from 'node:fs';
import path from 'node:path';
import { currentSigner } from '@/lib/audit/signing-keys';
import { settings } from '@/lib/base/settings';
import { writeBackup } from '@/lib/db/backup/write-backup';
import { openDatabase } from '@/lib/db/open-database';

/** `countersign backup FILE`. It never migrates, so it is safe to run before an upgrade. */
export async function run(file: string): Promise<void> {
  if (existsSync(file)) throw new Error(`${file} exists already. Name a new file.`);
  const { databaseUrl, dataDir, secretFile } = settings();
  const noGate = new Error('There is no gate to back up. Check DATABASE_URL or COUNTERSIGN_DATA_DIR.');
  if (!databaseUrl && !existsSync(path.join(dataDir, 'database'))) throw noGate;

  const { pool, close } = await openDatabase();
  try {
    if (!(await pool.query(`SELECT WHERE to_regclass('signing_keys') IS NOT NULL`)).rowCount) throw noGate;
    // The backup names the secret that opens it, so that had better be the right one.
    await currentSigner();
    await writeBackup(file);
  } finally {
    await close();
  }
  console.log(
    `Wrote ${file}. Restoring it needs ${secretFile ?? 'COUNTERSIGN_SECRET'}, so keep a copy of that elsewhere.`,
  );
}
