import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { database } from '@/lib/db/database';
import { openGate } from '@/lib/worker/open-gate';
import { applyWorkspace } from '@/lib/workspace/apply-workspace';
import { requireWorkspaceId } from '@/lib/workspace/find-workspace';

/** Runs `work` with a gate open in this process, on a new database of the server that TEST_DATABASE_URL names. */
export async function withScratchGate(work: () => Promise<void>): Promise<void> {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) throw new Error('Set TEST_DATABASE_URL to a PostgreSQL server on which you may create databases');
  const name = `countersign_bench_${randomBytes(6).toString('hex')}`;
  const admin = new pg.Pool({ connectionString: server });
  await admin.query(`CREATE DATABASE ${name}`);
  process.env.DATABASE_URL = Object.assign(new URL(server), { pathname: `/${name}` }).href;
  process.env.COUNTERSIGN_SECRET = process.env.COUNTERSIGN_OPERATOR_TOKEN = randomBytes(32).toString('hex');
  try {
    const gate = await openGate();
    await work().finally(gate.close);
  } finally {
    await admin.query(`DROP DATABASE ${name} WITH (FORCE)`);
    await admin.end();
  }
}

export async function newWorkspace(slug: string): Promise<string> {
  await applyWorkspace(slug, {});
  return requireWorkspaceId(slug);
}

export async function sql<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
  return (await database().pool.query<Row>(text, values)).rows;
}

export async function timed<Result>(work: () => Promise<Result>): Promise<[seconds: number, Result]> {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}
