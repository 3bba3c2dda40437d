import { type Json, isJsonObject } from '@/lib/base/json';

/** `undefined` on a side means that the field does not exist there. */
export type FieldChange = { path: string; before: Json | undefined; after: Json | undefined; changed: boolean };

/** Every leaf of two values, side by side. A whole side that is null did not, or will not, exist. */
export function compareFields(before: Json, after: Json): FieldChange[] {
  return before === null && after === null ? [] : walk('', before ?? undefined, after ?? undefined);
}

function walk(path: string, before: Json | undefined, after: Json | undefined): FieldChange[] {
  const [was, becomes] = [fieldsOf(before), fieldsOf(after)];
  const sameShape = before === undefined || after === undefined || Array.isArray(before) === Array.isArray(after);
  if (!was || !becomes || !sameShape || was.size + becomes.size === 0) {
    return [{ path, before, after, changed: JSON.stringify(before) !== JSON.stringify(after) }];
  }
  return [...new Set([...was.keys(), ...becomes.keys()])].flatMap((step) =>
    walk((path + step).replace(/^\./, ''), was.get(step), becomes.get(step)),
  );
}

/** Null for a value with no fields of its own. */
function fieldsOf(value: Json | undefined): Map<string, Json> | null {
  if (value === undefined) return new Map();
  if (Array.isArray(value)) return new Map(value.map((item, index) => [`[${index}]`, item]));
  if (!isJsonObject(value)) return null;
  // A key such as "a.b" is quoted, so that it cannot pass for a nested field.
  const step = (key: string): string => (/^[^.[\]]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
  return new Map(Object.entries(value).map(([key, item]) => [step(key), item]));
}
