import type { Context } from 'hono';
import { type Change, type Records, type Versioned, versionOf } from './records';
import { demand } from './refusal';

/** One write that took effect. `key` is its Idempotency-Key, and `request` is what that key may repeat. */
export type Entry = Change & { id: number; at: string; key: string | null; request: string };

export type ShopState = { records: Records; ledger: Entry[] };

export const etag = (record: Versioned): string => `"${versionOf(record)}"`;

export function receipt({ id, at, what, cents }: Entry): object {
  return { entry: id, at, what, amount: cents === undefined ? null : (cents / 100).toFixed(2) };
}

/** Applies a write and notes it in the ledger, unless its key has been seen, in which case it answers as before. */
export function applyOnce(c: Context, { ledger }: ShopState, body: unknown, apply: () => Change): Entry {
  const key = c.req.header('idempotency-key') ?? null;
  const request = `${c.req.method} ${c.req.path} ${JSON.stringify(body)}`;
  const earlier = key && ledger.find((entry) => entry.key === key);
  if (earlier) {
    demand(earlier.request === request, 'That Idempotency-Key belongs to another request');
    return earlier;
  }
  const entry = { ...apply(), id: ledger.length + 1, at: new Date().toISOString(), key, request };
  ledger.push(entry);
  return entry;
}

/** Changes a record only if the caller names its present version. */
export function ifMatch(c: Context, record: Versioned, change: () => Change): Change {
  demand(c.req.header('if-match'), 'Send If-Match', 428);
  demand(c.req.header('if-match') === etag(record), 'The record has changed', 412);
  const changed = change();
  record.version = versionOf(record) + 1;
  return changed;
}
