// The tables on the path from a proposal to its effect are written through here, because a Prisma call for each row
// would cost more than everything else on that path together. Any later read in the transaction sees these writes.
import type * as models from './generated/client';
import type { Tx } from './transaction';

type Tables = {
  proposals: models.Proposal;
  proposal_bodies: models.ProposalBody;
  idempotency_keys: models.IdempotencyKey;
  approvals: models.Approval;
  executions: models.Execution;
  effects: models.Effect;
  attempts: models.Attempt;
  checks: models.Check;
  events: models.Event;
};

const keys = {
  proposals: ['id'],
  proposal_bodies: ['workspaceId', 'proposalId'],
  idempotency_keys: ['agentId', 'key'],
  approvals: ['id'],
  executions: ['id'],
  effects: ['id'],
  attempts: ['effectId', 'number'],
  checks: ['id'],
  events: ['id'],
} as const satisfies { [Table in keyof Tables]: (keyof Tables[Table])[] };

type Key<Table extends keyof Tables> = Record<(typeof keys)[Table][number], string | number>;

function keyOf<Table extends keyof Tables>(table: Table, row: object): Record<string, unknown> {
  return Object.fromEntries(keys[table].map((field) => [field, (row as Record<string, unknown>)[field]]));
}

/** Takes the whole row, with no defaults, so that what it returns is what a read would. */
export function insertRow<Table extends keyof Tables>(tx: Tx, table: Table, row: Tables[Table]): Tables[Table] {
  tx.session.rows.write(table, keyOf(table, row), row, true);
  return row;
}

/** Changes a row whose proposal the caller has locked, both in the database and in the object that it was given. */
export function updateRow<Table extends keyof Tables>(
  tx: Tx,
  table: Table,
  row: Key<Table>,
  change: Partial<Tables[Table]>,
): void {
  tx.session.rows.write(table, keyOf(table, row), change, false);
  Object.assign(row, change);
}

/** A prepared statement, with each `${value}` as a parameter. Several awaited together share one round trip. */
export function select<Row>(tx: Tx): (text: TemplateStringsArray, ...values: unknown[]) => Promise<Row[]> {
  return async (text, ...values) => {
    const numbered = text.reduce((sql, part, index) => `${sql}$${index}${part}`);
    return (await tx.session.query({ text: numbered, values })).rows as Row[];
  };
}

const TIMES = /_at$|^(review|start|send)_by$|^(not_before|deadline|support_until)$/;
const fields = new Map<string, { name: string; isTime: boolean }>();

/** Turns a row that `to_json` gave into the shape of its Prisma model. */
export function fromJson<Model>(json: unknown): Model {
  const row: Record<string, unknown> = {};
  for (const [column, value] of Object.entries(json as object)) {
    if (!fields.has(column)) {
      fields.set(column, {
        name: column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
        isTime: TIMES.test(column),
      });
    }
    const { name, isTime } = fields.get(column)!;
    row[name] = isTime && value !== null ? new Date(value as string) : value;
  }
  return row as Model;
}
