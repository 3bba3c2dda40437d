import { z } from 'zod';

const unitMs = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
const pattern = /^(\d{1,9})(ms|s|m|h|d)$/;
const LONGEST_MS = 3650 * unitMs.d;
const advice = 'Write a duration like 2s, 10m, 24h or 7d';

export function durationMs(duration: string): number {
  const [, amount, unit] = pattern.exec(duration) ?? [];
  if (!unit) throw new RangeError(`${advice}, not "${duration}"`);
  return Number(amount) * unitMs[unit as keyof typeof unitMs];
}

export const durationSchema = z
  .string({ error: advice })
  .regex(pattern, { error: advice, abort: true })
  .refine((duration) => durationMs(duration) <= LONGEST_MS, 'A duration is at most 3650d');

export const positiveDurationSchema = durationSchema.refine(
  (duration) => !/^0+\D/.test(duration),
  'Must be above zero',
);

export function after(start: Date, duration: string | number): Date {
  return new Date(start.getTime() + (typeof duration === 'string' ? durationMs(duration) : duration));
}
