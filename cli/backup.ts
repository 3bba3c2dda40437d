import { existsSync } from 'node:fs';
import { currentSigner } from '@/lib/audit/signing-keys';
import { settings } from '@/lib/base/settings';
import { writeBackup } from '@/lib/db/backup/write-backup';
import { openExisting } from './maintenance';

/** `countersign backup FILE`. It never migrates, so it is safe to run before an upgrade. */
export async function run(file: string): Promise<void> {
  if (existsSync(file)) throw new Error(`${file} exists already. Name a new file.`);
  const { close } = await openExisting();
  try {
    // The backup names the secret that opens it, so that had better be the right one.
    await currentSigner();
    await writeBackup(file);
  } finally {
    await close();
  }
  const secret = settings().secretFile ?? 'COUNTERSIGN_SECRET';
  console.log(`Wrote ${file}. Restoring it needs ${secret}, so keep a copy of that elsewhere.`);
}
