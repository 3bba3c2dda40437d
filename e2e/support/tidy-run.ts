import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runSql } from './database';

/**
 * Global set-up. A shared gate lives until its process ends and cannot tidy up after itself, so the run gets a
 * temporary folder and a prefix for database names, and whatever is left under them is removed at the end.
 */
export default function tidyRun() {
  const run = randomBytes(4).toString('hex');
  // A short name, because sockets are made in here.
  const folder = path.join(os.tmpdir(), `cs-${run}`);
  mkdirSync(folder);
  Object.assign(process.env, { TEST_RUN: run, TMPDIR: folder });

  return async () => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    const server = process.env.TEST_DATABASE_URL;
    if (!server) return;
    const ours = `SELECT datname FROM pg_database WHERE starts_with(datname, 'countersign_test_${run}_')`;
    for (const { datname } of await runSql(server, ours)) await runSql(server, `DROP DATABASE ${datname} WITH (FORCE)`);
  };
}
