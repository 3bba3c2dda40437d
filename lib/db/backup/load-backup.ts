import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type pg from 'pg';
import { keyId } from '@/lib/base/keys';
import { type Table, withTablesUnguarded } from '../whole-database';
import { type Header, type Row, headerSchema, schemaVersion } from './format';

const BATCH_CHARACTERS = 1_000_000;

/** Fills a migrated, empty database from a backup, all or nothing. No gate starts on it until the restore is finished. */
export function loadBackup(file: string): Promise<Header> {
  return withTablesUnguarded(async (client, tables) => {
    if ((await client.query('SELECT FROM workspaces UNION ALL SELECT FROM users LIMIT 1')).rowCount) {
      throw new Error('This database is not empty. Restore into a new database, or a new COUNTERSIGN_DATA_DIR.');
    }
    const lines = readLines(file);
    const header = headerSchema.safeParse((await lines.next()).value).data;
    if (!header) throw new Error(`${file} was not written by countersign backup.`);
    requireFit(header, await schemaVersion(client));

    // A gate that was started here and never used has left these.
    await client.query('DELETE FROM signing_keys; DELETE FROM access_links; DELETE FROM throttles');
    const restoreForeignKeys = await dropForeignKeys(client);
    for await (const { name, texts } of inBatches(lines as AsyncIterable<Row>))
      await insert(client, tables, name, texts);
    await restoreForeignKeys();
    await client.query('INSERT INTO unfinished_restores VALUES ($1) ON CONFLICT DO NOTHING', [header.takenAt]);
    await client.query(`ANALYZE ${tables.map(({ name }) => name).join()}`);
    return header;
  });
}

function requireFit(header: Header, schema: number): void {
  if (header.schema !== schema) {
    throw new Error(`This backup has the tables of Countersign ${header.release}. Restore it with that release.`);
  }
  if (header.keyId !== keyId()) {
    throw new Error(
      'This backup was made under another COUNTERSIGN_SECRET. Set that one; an embedded gate keeps it in the file ' +
        '"secret" in its data folder.',
    );
  }
}

/** Gzip's own length and checksum show a file that was cut short or damaged. */
async function* readLines(file: string): AsyncGenerator<unknown> {
  try {
    const input = pipeline(createReadStream(file), createGunzip(), () => {});
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } catch (error) {
    throw new Error(
      `${file} is not a whole backup (${(error as Error).message}), and nothing was restored. ` +
        'If pg_dump wrote it, use pg_restore and then countersign after-restore.',
    );
  }
}

async function* inBatches(rows: AsyncIterable<Row>): AsyncGenerator<{ name: string; texts: string[] }> {
  let batch = { name: '', texts: [] as string[], size: 0 };
  for await (const [name, text] of rows) {
    if (name !== batch.name || batch.size > BATCH_CHARACTERS) {
      if (batch.size > 0) yield batch;
      batch = { name, texts: [], size: 0 };
    }
    batch.texts.push(text);
    batch.size += text.length;
  }
  if (batch.size > 0) yield batch;
}

async function insert(client: pg.ClientBase, tables: Table[], name: string, texts: string[]): Promise<void> {
  const columns = tables.find((table) => table.name === name)?.columns.join();
  if (!columns) throw new Error(`The backup holds rows of ${name}, and this database has no such table.`);
  await client.query(`INSERT INTO ${name} (${columns}) SELECT ${columns} FROM unnest($1::${name}[])`, [texts]);
}

/** So that rows may come in any order. Adding the keys again checks every row. */
async function dropForeignKeys(client: pg.ClientBase): Promise<() => Promise<unknown>> {
  const { rows } = await client.query<{ drop: string; add: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
    FROM pg_constraint WHERE contype = 'f' AND connamespace = 'public'::regnamespace`);
  await client.query(rows.map(({ drop }) => drop).join(';'));
  return () => client.query(rows.map(({ add }) => add).join(';'));
}
