import { randomBytes } from 'node:crypto';

let lastMicros = 0;

/** Ids sort by creation time, which keeps indexes compact and lets an id serve as a cursor. */
export function newId(prefix: string): string {
  lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
  return `${prefix}_${lastMicros.toString(36).padStart(11, '0')}${randomBytes(7).toString('hex')}`;
}

/** 256 random bits, for keys and one-time links. */
export function newToken(): string {
  return randomBytes(32).toString('base64url');
}
