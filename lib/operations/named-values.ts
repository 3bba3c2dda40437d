import type { Json } from '@/lib/base/json';
import { ExpressionError } from '@/lib/expressions/errors';
import type { Scope } from '@/lib/expressions/evaluate';
import { render } from '@/lib/expressions/template';
import type { OperationDefinition } from './definition';

export type NamedValue = { name: string; value: Json };

/** `values` may be written as a map or as a list. */
export function namedValues({ values = [] }: OperationDefinition): NamedValue[] {
  return Array.isArray(values) ? values : Object.entries(values).map(([name, value]) => ({ name, value }));
}

/** Goes on past a failure, because a condition may explain it better: "The order exists", not "No such key". */
export function computeValues(
  definition: OperationDefinition,
  scope: Scope,
): { values: Record<string, Json>; failure: ExpressionError | null } {
  const values: Record<string, Json> = {};
  let failure: ExpressionError | null = null;
  for (const { name, value } of namedValues(definition)) {
    try {
      values[name] = render(value, { ...scope, values }) ?? null;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      failure ??= new ExpressionError(`values.${name}: ${error.message}`);
    }
  }
  return { values, failure };
}
