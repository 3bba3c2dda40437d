import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import pg from 'pg';

export async function runSql(connectionString: string, text: string, values?: unknown[]) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A new, empty database on the PostgreSQL server that TEST_DATABASE_URL names. */
export async function createDatabase(server = process.env.TEST_DATABASE_URL) {
  if (!server) throw new Error('This test needs PostgreSQL: set TEST_DATABASE_URL, or run it through npm test');
  const name = `countersign_test_${process.env.TEST_RUN ?? 'run'}_${randomBytes(6).toString('hex')}`;
  await runSql(server, `CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(server), { pathname: `/${name}` }).href;
  return { url, name, drop: () => runSql(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** Settings for a gate of its own, on the database that this run is for. */
export async function gateSettings(kind = process.env.TEST_DATABASE ?? 'embedded') {
  const dataDir = mkdtempSync(path.join(tmpdir(), 'countersign-test-'));
  const database = kind === 'postgres' ? await createDatabase() : null;
  return {
    env: {
      DATABASE_URL: database?.url ?? '',
      COUNTERSIGN_DATA_DIR: dataDir,
      COUNTERSIGN_URL: '',
      COUNTERSIGN_SECRET: randomBytes(32).toString('hex'),
      COUNTERSIGN_OPERATOR_TOKEN: randomBytes(32).toString('hex'),
      COUNTERSIGN_LOG_LEVEL: process.env.COUNTERSIGN_LOG_LEVEL ?? 'error',
    },
    remove: async () => {
      await database?.drop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
