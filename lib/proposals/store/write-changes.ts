import type { SqlTx } from '@/lib/db/sql-tx';
import type { Change } from '../transitions/state';
import { type Table, tables } from './tables';

type Fields = Record<string, unknown>;
type Written = { table: Table; row: Fields; was: Fields | null };
type Changed = Written & { was: Fields };

const isChanged = (written: Written): written is Changed => written.was !== null;

export function writeChanges(tx: SqlTx, changes: Change[]): Promise<unknown> {
  const written = merged(changes);
  const rows = tables.flatMap((table) =>
    written.flatMap(({ table: name, row, was }) => (name === table.name ? ({ table, row, was } as Written) : [])),
  );
  const isOneForEachTable = new Set(rows.map(({ table }) => table)).size === rows.length;
  if (rows.length > 1 && isOneForEachTable && rows.every(isChanged)) return updateTogether(tx, rows);

  const statements = tables.flatMap((table) => {
    const own = rows.filter((one) => one.table === table);
    const changed = own.filter(isChanged);
    const added = own.flatMap(({ row, was }) => (was ? [] : pick(table, row, table.columns.keys())));
    // Updates go first: a lapsed approval, or a finished attempt, makes room in a unique index for the next.
    return [
      changed.length > 0 && updateAll(tx, table, changed),
      added.length > 0 && tx.sql(table.insert, JSON.stringify(added)),
    ];
  });
  return Promise.all(statements);
}

/** A row that changed several times is written once, as it ended up. */
function merged(changes: Change[]): Change[] {
  const byRow = new Map<object, Change>();
  for (const change of changes) {
    const first = byRow.get(change.row) ?? change;
    byRow.set(change.row, { ...change, was: first.was && { ...change.was, ...first.was } });
  }
  return [...byRow.values()];
}

function pick({ columns }: Table, row: Fields, fields: Iterable<string>): Fields {
  const picked: Fields = {};
  for (const field of fields) picked[columns.get(field)!] = row[field];
  return picked;
}

const expectedOf = ({ table: { expects }, row, was }: Changed): unknown =>
  expects && (expects in was ? was : row)[expects];

function updateAll(tx: SqlTx, table: Table, changed: Changed[]): Promise<unknown> {
  const patches = changed.map((change) => ({
    ...pick(table, change.row, table.key),
    expected: expectedOf(change),
    patch: pick(table, change.row, Object.keys(change.was)),
  }));
  const firstKeys = changed.map(({ row }) => row[table.key[0]!]);
  return tx.sql(table.update, tx.workspace.id, JSON.stringify(patches), firstKeys, changed.length);
}

/** For one row in each of several tables, as when a lone call ends. One plain statement is quicker than theirs. */
function updateTogether(tx: SqlTx, changed: Changed[]): Promise<unknown> {
  const values: unknown[] = [tx.workspace.id];
  const parameter = (value: unknown): string => `$${values.push(value instanceof Date ? value.toISOString() : value)}`;
  const updates = changed.map((change) => {
    const { name, key, mutable, json, expects, columns } = change.table;
    const equals = (field: string): string => {
      const value = change.row[field];
      const isJson = value !== null && json?.includes(field);
      return `${columns.get(field)} = ${parameter(isJson ? JSON.stringify(value) : value)}`;
    };
    const set = mutable.filter((field) => field in change.was).map(equals);
    const where = ['workspace_id = $1', ...key.map(equals)];
    if (expects) where.push(`${columns.get(expects)} IS NOT DISTINCT FROM ${parameter(expectedOf(change))}`);
    return `changed_${name} AS (UPDATE ${name} SET ${set.join(', ')} WHERE ${where.join(' AND ')} RETURNING 1)`;
  });
  const checks = changed.flatMap(({ table: { name, expects } }) =>
    expects ? `require_rows((SELECT count(*) FROM changed_${name}), 1, '${name}')` : [],
  );
  return tx.sql(`WITH ${updates.join(', ')} SELECT ${checks.join(', ')}`, ...values);
}
