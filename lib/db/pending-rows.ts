import type pg from 'pg';

type Fields = Record<string, unknown>;
type Pending = { table: string; key: Fields; fields: Fields; isNew: boolean };

const columns = new Map<string, string>();

function column(field: string): string {
  if (!columns.has(field))
    columns.set(
      field,
      field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    );
  return columns.get(field)!;
}

const asRecord = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).map(([field, value]) => [column(field), value]));

/**
 * Writes that have not been sent yet. A row that is written several times is sent once, as it ended up, and all the
 * rows go in one statement. Table and field names come from code, never from input; values travel as JSON.
 */
export class PendingRows {
  private readonly rows = new Map<string, Pending>();

  write(table: string, key: Fields, fields: Fields, isNew: boolean): void {
    const identity = `${table} ${Object.values(key).join(' ')}`;
    const earlier = this.rows.get(identity);
    if (earlier && isNew) throw new Error(`${identity} is inserted twice`);
    if (earlier) Object.assign(earlier.fields, fields);
    else this.rows.set(identity, { table, key, fields: { ...fields }, isNew });
  }

  take(): pg.QueryConfig | null {
    if (this.rows.size === 0) return null;
    const parts: string[] = [];
    const values: string[] = [];
    const bind = (value: unknown): string => `$${values.push(JSON.stringify(value))}`;
    const inserts = new Map<string, Fields[]>();

    for (const { table, key, fields, isNew } of this.rows.values()) {
      if (isNew) {
        if (!inserts.has(table)) inserts.set(table, []);
        inserts.get(table)!.push(asRecord(fields));
        continue;
      }
      const sets = Object.keys(fields).map((field) => `${column(field)} = r.${column(field)}`);
      const matches = Object.keys(key).map((field) => `t.${column(field)} = r.${column(field)}`);
      const source = `json_populate_record(NULL::${table}, ${bind(asRecord({ ...fields, ...key }))})`;
      parts.push(`UPDATE ${table} t SET ${sets.join(', ')} FROM ${source} r WHERE ${matches.join(' AND ')}`);
    }
    for (const [table, records] of inserts) {
      const list = Object.keys(records[0]!).join(', ');
      parts.push(
        `INSERT INTO ${table} (${list}) SELECT ${list} FROM json_populate_recordset(NULL::${table}, ${bind(records)})`,
      );
    }
    this.rows.clear();

    const last = parts.pop()!;
    const others = parts.map((part, index) => `w${index} AS (${part})`).join(', ');
    return { text: others ? `WITH ${others} ${last}` : last, values };
  }
}
