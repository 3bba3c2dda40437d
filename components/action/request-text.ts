import type { Effect } from '@/lib/action/action';

/** An exact request, with the fields that say what it is ahead of canonical order's alphabet. */
export function requestText({ kind, method, path, sql, tool, ...rest }: Effect): string {
  return JSON.stringify({ kind, method, path, sql, tool, ...rest }, null, 2);
}
