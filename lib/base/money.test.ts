import { expect, it } from 'vitest';
import { fromMinorUnits, money, toMinorUnits } from './money';

it.each([
  [1.005, 'USD', '1.01'],
  [0.1 + 0.2, 'USD', '0.30'],
  [1234.5, 'JPY', '1235'],
  ['1.2345', 'KWD', '1.235'],
])('rounds %s %s to %s', (amount, currency, rounded) => {
  expect(money(amount, currency).amount).toBe(rounded);
});

it('converts to and from minor units exactly', () => {
  expect([toMinorUnits(19.99, 'USD'), toMinorUnits(500, 'JPY')]).toEqual([1999, 500]);
  expect(fromMinorUnits(1999, 'KWD').amount).toBe('1.999');
});
