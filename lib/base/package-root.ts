import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds the migrations and the built console, whether this runs from source or from `dist/`. */
export function packageRoot(): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, 'prisma', 'migrations'))) {
    if (folder === path.dirname(folder)) throw new Error('This installation has no prisma/migrations folder');
    folder = path.dirname(folder);
  }
  return folder;
}
