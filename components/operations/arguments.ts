import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';

export type Argument = { name: string; required: boolean; schema: JsonObject };

/** Whether a JSON Schema can be shown as a row for each argument. */
export function hasRows(input: Json): boolean {
  if (!isJsonObject(input)) return false;
  const { properties = {}, required = [] } = input;
  return isJsonObject(properties) && Object.values(properties).every(isJsonObject) && Array.isArray(required);
}

export function argumentsOf(input: Json | undefined): Argument[] {
  if (input === undefined || !hasRows(input)) return [];
  const { properties = {}, required = [] } = input as { properties?: Record<string, JsonObject>; required?: Json[] };
  return Object.entries(properties).map(([name, schema]) => ({ name, required: required.includes(name), schema }));
}

/** `required` keeps its order, and names that have no row, because either would change the fingerprint. */
export function withArguments(input: JsonObject = { type: 'object' }, rows: Argument[]): JsonObject {
  const wanted = rows.filter(({ required }) => required).map(({ name }) => name);
  const known = argumentsOf(input).map(({ name }) => name);
  const kept = ((input.required ?? []) as string[]).filter((name) => wanted.includes(name) || !known.includes(name));
  const required = [...new Set([...kept, ...wanted])];
  return {
    ...input,
    ...((input.required || required.length > 0) && { required }),
    properties: Object.fromEntries(rows.map(({ name, schema }) => [name, schema])),
  };
}
