import { ExpressionError } from './errors';

/** Counted in steps and not in time, so that one input always gets one answer. */
const STEPS = 10_000_000;
const CHARACTERS_PER_STEP = 16;

const overBudget = new ExpressionError('Too much work for one evaluation');
let stepsLeft: number | null = null;

/** Runs synchronous work under one budget, which every evaluation inside it shares. */
export function withinBudget<T>(work: () => T): T {
  const outermost = stepsLeft === null;
  stepsLeft ??= STEPS;
  try {
    return work();
  } finally {
    if (outermost) stepsLeft = null;
  }
}

export function spend(steps: number): void {
  if (stepsLeft !== null && (stepsLeft -= steps) < 0) throw overBudget;
}

/** Pays for reading through a value once, without descending into it. */
export function spendOn<T>(value: T): T {
  if (typeof value === 'string' || value instanceof Uint8Array) spend(1 + value.length / CHARACTERS_PER_STEP);
  else spend(1 + (Array.isArray(value) ? value.length : 0));
  return value;
}
