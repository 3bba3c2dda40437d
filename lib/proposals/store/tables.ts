// The tables that transitions write, and for each the statements that take any number of rows.
import { Prisma } from '@/lib/db/generated/client';
import type { Rows } from '../transitions/state';
import { columnOf } from './columns';

/**
 * Besides the workspace, `key` finds a row. An UPDATE sets only `mutable`, and only where `expects` is as loaded. `json`
 * lists the mutable fields of that type.
 */
type Shape = { model: Record<string, string>; key: string[]; mutable?: string[]; json?: string[]; expects?: string };

export type Table = Shape & {
  name: string;
  mutable: string[];
  columns: Map<string, string>;
  insert: string;
  update: string;
};

/** In an order that suits the foreign keys. */
const shapes: Record<keyof Rows, Shape> = {
  proposals: {
    model: Prisma.ProposalScalarFieldEnum,
    key: ['id'],
    mutable: [
      ...['status', 'counted', 'approvedAt', 'notBefore', 'expiresAt', 'dueAt', 'consumedAt'],
      ...['endedAt', 'endedCause', 'endedComment', 'endedBy', 'successorId', 'successorDue', 'noSuccessor'],
      ...['undoId', 'runsAfter'],
    ],
    expects: 'status',
  },
  proposal_bodies: {
    model: Prisma.ProposalBodyScalarFieldEnum,
    key: ['proposalId'],
    mutable: ['encryptedSecrets', 'result', 'resultEvidence', 'leftAs'],
    json: ['resultEvidence'],
  },
  idempotency_keys: { model: Prisma.IdempotencyKeyScalarFieldEnum, key: ['agentId', 'key'] },
  last_writes: { model: Prisma.LastWriteScalarFieldEnum, key: ['key'], expects: 'proposalId' },
  approvals: {
    model: Prisma.ApprovalScalarFieldEnum,
    key: ['id'],
    mutable: ['status', 'expiresAt', 'endedAt'],
    expects: 'status',
  },
  executions: { model: Prisma.ExecutionScalarFieldEnum, key: ['id'], json: ['settlement'], expects: 'status' },
  effects: { model: Prisma.EffectScalarFieldEnum, key: ['id'], json: ['settlement'], expects: 'status' },
  attempts: { model: Prisma.AttemptScalarFieldEnum, key: ['effectId', 'number'], expects: 'outcome' },
  checks: { model: Prisma.CheckScalarFieldEnum, key: ['id'] },
};

export const tables = Object.entries(shapes).map(([name, given]): Table => {
  const fields = Object.values(given.model);
  const shape = { mutable: fields.filter((field) => field !== 'workspaceId' && !given.key.includes(field)), ...given };
  const columns = new Map(fields.map((field) => [field, columnOf(field)]));
  return { ...shape, name, columns, insert: insertInto(name, shape), update: updateOf(name, shape) };
});

function insertInto(table: string, { model }: Shape): string {
  const columns = Object.values(model).map(columnOf).join(', ');
  const insert = `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1::json)`;
  // No lock keeps two instances from being the first to write one resource.
  return table === 'last_writes'
    ? `WITH added AS (${insert} ORDER BY key ON CONFLICT DO NOTHING RETURNING 1)
      SELECT require_rows(count(*), json_array_length($1::json), '${table}') FROM added`
    : insert;
}

/** `json_populate_record(t, patch)` is the row with the patch's fields changed. A purged body has no row to count. */
function updateOf(table: string, { key, mutable, expects }: Shape & Pick<Table, 'mutable'>): string {
  const keys = key.map(columnOf);
  const columns = mutable.map(columnOf).join(', ');
  const types = keys.map((column) => `${column} ${column === 'number' ? 'int' : 'text'}`).join(', ');
  return `WITH changed AS (
      UPDATE ${table} t SET (${columns}) = (SELECT ${columns} FROM json_populate_record(t, c.patch))
      FROM json_to_recordset($2::json) AS c (${types}, expected text, patch json)
      WHERE t.workspace_id = $1 AND t.${keys[0]} = ANY($3::text[]) AND ${keys.map((column) => `t.${column} = c.${column}`).join(' AND ')}
        ${expects ? `AND t.${columnOf(expects)} IS NOT DISTINCT FROM c.expected` : ''}
      RETURNING 1)
    SELECT ${expects ? `require_rows(count(*), $4::int, '${table}')` : '$4::int'} FROM changed`;
}
