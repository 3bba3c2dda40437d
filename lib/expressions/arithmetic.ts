import { parse } from '@marcbachmann/cel-js';
import Big from 'big.js';
import { spend, spendOn } from './budget';
import { ExpressionError } from './errors';
import { isNumber } from './values';

const methods = { '+': 'plus', '-': 'minus', '*': 'times', '/': 'div', '%': 'mod' } as const;
export type ArithmeticOperator = keyof typeof methods;
export const arithmeticOperators = Object.keys(methods) as ArithmeticOperator[];

const STEPS_PER_DECIMAL = 5;
const LARGEST_INT = 2n ** 63n - 1n;
const standard = Object.fromEntries(arithmeticOperators.map((operator) => [operator, parse(`a ${operator} b`)]));

/** Numbers are reckoned as the decimals that they are written as, so 0.1 + 0.2 is 0.3 and 7 / 2 is 3.5. */
export function calculate(operator: ArithmeticOperator, a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b) && operator === '+') return spendOn(a.concat(b));
  if (!isNumber(a) || !isNumber(b)) return standard[operator]?.({ a: spendOn(a), b: spendOn(b) });
  if ((operator === '/' || operator === '%') && Number(b) === 0) throw new ExpressionError('Division by zero');

  const result = decimal(a)[methods[operator]](decimal(b));
  if (typeof a === 'number' || typeof b === 'number' || operator === '/') return result.toNumber();
  const whole = BigInt(result.toFixed());
  if (whole > LARGEST_INT || whole < -LARGEST_INT) throw new ExpressionError('A whole number overflowed');
  return whole;
}

/** Takes decimal strings too, which is how many targets write money. */
export function decimal(value: unknown): Big {
  spend(STEPS_PER_DECIMAL);
  const usable = isNumber(value) ? Number.isFinite(Number(value)) : typeof value === 'string' && isDecimal(value);
  if (!usable) throw new ExpressionError('Expected a number');
  return new Big(String(value));
}

export function isDecimal(text: string): boolean {
  return /^-?\d{1,40}(\.\d{1,40})?$/.test(text);
}
