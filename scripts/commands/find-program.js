import { statSync } from 'node:fs';
import path from 'node:path';

/**
 * The first of these programs that is on PATH or in one of the other folders.
 * @type {(names: string[], otherFolders?: string[]) => string | undefined}
 */
export function findProgram(names, otherFolders = []) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), ...otherFolders];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(isProgram);
}

/** @type {(file: string) => boolean} */
function isProgram(file) {
  try {
    const stats = statSync(file);
    return stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}
