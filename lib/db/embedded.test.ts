import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startScript } from '@/e2e/support/script';
import { keepUp, openEmbedded } from './embedded';

const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'embedded-'));
const notices = [];
let database, pool, connectionsAtOpen, onFullDisk;

// One life story serves every test, since each start takes seconds: a first start that was cut short, a process that
// commits and is killed, one whose disk fills up, and then this one.
beforeAll(async () => {
  fs.mkdirSync(path.join(dataDir, 'database.new'));
  fs.writeFileSync(path.join(dataDir, 'database.new', 'PG_VERSION'), '19');
  const writer = await startScript(`
    import { openEmbedded } from '@/lib/db/embedded';
    const { pool } = await openEmbedded(${JSON.stringify(dataDir)});
    await pool.query("CREATE TABLE notes (body text); INSERT INTO notes VALUES ('committed')");
    await pool.query("BEGIN; INSERT INTO notes VALUES ('never committed')");`);
  writer.kill('SIGKILL');
  await once(writer, 'exit');

  onFullDisk = await startScript(`
    import fs from 'node:fs';
    import { openEmbedded } from '@/lib/db/embedded';
    import { log } from '@/lib/base/log';
    log.level = 'silent';
    const { pool } = await openEmbedded(${JSON.stringify(dataDir)});
    fs.fsyncSync = () => { throw Object.assign(new Error(), { code: 'ENOSPC' }); };
    await pool.query('CREATE TABLE doomed ()').catch(() => {});`).then(
    (child) => once(child.kill('SIGKILL') && child, 'exit').then(() => 'The script carried on'),
    (error) => error.message,
  );

  database = await openEmbedded(dataDir);
  pool = database.pool;
  connectionsAtOpen = pool.totalCount;
  pool.on('connect', (client) => client.on('notification', ({ payload }) => notices.push(payload)));
});

afterAll(async () => {
  await database?.close();
  fs.rmSync(dataDir, { recursive: true });
});

const value = async (sql) => Object.values((await pool.query(sql)).rows[0])[0];

test('after an interrupted first start and a kill -9, it holds exactly what was committed', async () => {
  expect((await pool.query('SELECT body FROM notes')).rows).toEqual([{ body: 'committed' }]);
  expect(fs.readdirSync(dataDir).sort()).toEqual(['database', 'lock']);
});

test('a commit syncs the write-ahead log to disk', async () => {
  await pool.query('CREATE TABLE synced (n int)');
  const segment = await value('SELECT pg_walfile_name(pg_current_wal_lsn())');
  const synced = [];
  const { fsyncSync } = fs;
  const spy = vi.spyOn(fs, 'fsyncSync').mockImplementation((fd) => {
    synced.push(fs.fstatSync(fd).ino);
    fsyncSync(fd);
  });
  await pool.query('INSERT INTO synced VALUES (1)');
  spy.mockRestore();
  expect(synced).toContain(fs.statSync(path.join(dataDir, 'database', 'pg_wal', segment)).ino);
});

test('a commit that cannot be synced ends the process', () => {
  expect(onFullDisk).toBe('The script exited with 1');
});

test('a second opening of the folder is refused', async () => {
  await expect(openEmbedded(dataDir)).rejects.toThrow(`${dataDir} is in use by another Countersign`);
});

test('it connects on first use, once, in UTC', async () => {
  expect(connectionsAtOpen).toBe(0);
  expect(await Promise.all([value('SHOW TimeZone'), value('SHOW TimeZone')])).toEqual(['UTC', 'UTC']);
  expect(pool.totalCount).toBe(1);
});

test('the client that replaces a failed one finds a clean session that still listens', async () => {
  const named = { name: 'answer', text: 'SELECT $1::int AS n', values: [42] };
  await pool.query(named);
  await pool.query(`LISTEN news; SET TimeZone = 'Asia/Tokyo'; SET ROLE pg_monitor; SELECT pg_advisory_lock(1)`);
  await expect(pool.query('BEGIN; SELECT 1 / 0')).rejects.toThrow('division by zero');

  expect((await pool.query(named)).rows).toEqual([{ n: 42 }]);
  expect(await value(`SELECT current_user || ' ' || current_setting('TimeZone')`)).toBe('postgres UTC');
  expect(await value(`SELECT count(*)::int FROM pg_locks WHERE locktype = 'advisory'`)).toBe(0);
  await pool.query(`NOTIFY news, 'heard'`);
  expect(notices).toEqual(['heard']);
});

test('a commit that fails is an error, and replies stay in step after it', async () => {
  await pool.query('CREATE TABLE seats (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
  const client = await pool.connect();
  await client.query('BEGIN; INSERT INTO seats VALUES (1), (1)');
  await expect(client.query('COMMIT')).rejects.toMatchObject({ code: '23505' });
  await expect(client.query('SELECT 1 / $1::int', [0])).rejects.toMatchObject({ code: '22012' });
  expect((await client.query('SELECT count(*)::int AS n FROM seats WHERE n = $1', [1])).rows).toEqual([{ n: 0 }]);
  client.release();
});

test('a value as large as the largest action goes in and comes back whole', async () => {
  const text = 'aé'.repeat(3_000_000);
  expect((await pool.query('SELECT $1::text AS text', [text])).rows[0].text === text).toBe(true);
});

test('upkeep reclaims dead rows and takes a checkpoint', async () => {
  await pool.query('CREATE TABLE churn AS SELECT generate_series(1, 5000) AS n');
  await pool.query('DELETE FROM churn');
  const written = await value('SELECT pg_current_wal_lsn()::text');
  await expect
    .poll(() => keepUp(pool).then(() => value(`SELECT pg_relation_size('churn')::int`)), { timeout: 30_000 })
    .toBe(0);
  expect(await value(`SELECT redo_lsn >= '${written}' FROM pg_control_checkpoint()`)).toBe(true);
});
