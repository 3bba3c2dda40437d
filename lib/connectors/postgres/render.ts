import type { Json } from '@/lib/base/json';
import { ExpressionError } from '@/lib/expressions/errors';
import type { Scope } from '@/lib/expressions/evaluate';
import { render } from '@/lib/expressions/template';
import type { PostgresLookup, PostgresRequest } from './shapes';

export type Query = { sql: string; params: Json[] };
export type StatementRun = { params: Json[]; expectRows: number | null };

/** With `runs`, the statement is run once for each resource, all in one transaction. */
export type Write = { sql: string } & (StatementRun | { runs: StatementRun[] });

/** The SQL is the admin's, letter for letter. An absent argument is NULL, so that the others keep their numbers. */
export function renderQuery({ sql, params = [] }: PostgresLookup, scope: Scope): Query {
  return { sql, params: params.map((param) => render(param, scope) ?? null) };
}

export function renderWrite(template: PostgresRequest, scope: Scope): Query & StatementRun {
  if (template.expectRows === undefined) return { ...renderQuery(template, scope), expectRows: null };
  const expectRows = render(template.expectRows, scope);
  if (typeof expectRows !== 'number' || !Number.isInteger(expectRows) || expectRows < 0) {
    throw new ExpressionError('expectRows is not a whole number');
  }
  return { ...renderQuery(template, scope), expectRows };
}

export function combineWrites(writes: (Query & StatementRun)[]): Write {
  return { sql: writes[0]?.sql ?? '', runs: writes.map(({ params, expectRows }) => ({ params, expectRows })) };
}
