import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { freePort } from '@/scripts/commands/free-port.js';
import { commandPath, runProgram } from '../../support/command';
import { gateSettings, runSql } from '../../support/database';
import { startGateProcess } from '../../support/gate-process';

it('lets two instances that reach the missing queue at the same moment both start', async () => {
  const { env, remove } = await gateSettings();
  const holder = new pg.Client(env.DATABASE_URL);
  onTestFinished(() => holder.end().then(remove));
  const migrate = async () => runProgram([process.execPath, await commandPath(), 'migrate'], { env });
  await migrate();
  await holder.connect();
  await holder.query(`SELECT pgboss.delete_queue('countersign')`);

  await holder.query('BEGIN; LOCK pgboss.queue IN SHARE MODE');
  const runs = Promise.all([migrate(), migrate()]);
  const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await expect.poll(() => runSql(env.DATABASE_URL, waiting)).toHaveLength(2);
  await holder.query('ROLLBACK');

  expect((await runs).map(({ code, err }) => [code, err])).toEqual(Array(2).fill([0, '']));
  expect((await holder.query('SELECT * FROM pgboss.queue')).rows).toMatchObject([
    { name: 'countersign', policy: 'standard', retry_limit: 12, retry_backoff: true, expire_seconds: 120 },
  ]);
});

it('goes on answering once the reader of its log has gone', async () => {
  const { env, remove } = await gateSettings();
  const gate = await startGateProcess({ ...env, PORT: String(await freePort()), COUNTERSIGN_LOG_LEVEL: 'debug' });
  onTestFinished(() => gate.kill().then(remove));
  gate.child.stderr.destroy();

  for (let asked = 0; asked < 5; asked++) expect((await fetch(`${gate.url}/api/health`)).status).toBe(200);
});
