import { durationMs } from '@/lib/base/duration';

const pausesMs = ['5s', '10s', '30s', '1m', '5m', '30m', '2h', '5h', '10h', '14h', '20h', '24h'].map(durationMs);
const LONGEST_MS = Math.max(...pausesMs);

/** How long to wait after this many failed attempts, or null to give up. A receiver may ask for longer. */
export function pauseAfter(tries: number, retryAfterMs: number): number | null {
  const pauseMs = pausesMs[tries - 1];
  return pauseMs === undefined ? null : Math.min(Math.max(pauseMs, retryAfterMs), LONGEST_MS);
}
