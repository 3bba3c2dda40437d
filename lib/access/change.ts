import { isDeepStrictEqual } from 'node:util';

export const changeKinds = ['added', 'changed', 'deactivated', 'reactivated', 'revoked'] as const;

/** One line of a plan. */
export type Change = {
  name: string;
  change: (typeof changeKinds)[number];
  fields?: string[];
};

/** How saving `wanted` would change a row that is deactivated rather than deleted; null if it would not. */
export function compareRow<Fields extends object>(
  name: string,
  row: (Record<keyof Fields, unknown> & { active: boolean }) | null,
  wanted: Fields,
): Change | null {
  if (!row) return { name, change: 'added' };
  const fields = Object.entries(wanted)
    .filter(([field, value]) => !isDeepStrictEqual(row[field as keyof Fields], value))
    .map(([field]) => field);
  if (!row.active) return { name, change: 'reactivated', fields };
  return fields.length > 0 ? { name, change: 'changed', fields } : null;
}
