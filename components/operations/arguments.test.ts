import { expect, test } from 'vitest';
import { argumentsOf, withArguments } from './arguments';

const input = {
  type: 'object',
  required: ['b', 'other', 'a'],
  minProperties: 2,
  properties: { a: { pattern: '^x' }, b: {} },
};

test('writing the rows back changes nothing in the schema', () => {
  expect(withArguments(input, argumentsOf(input))).toEqual(input);
});

test('a renamed argument is required under its new name only', () => {
  const [a, b] = argumentsOf(input);
  expect(withArguments(input, [{ ...a, name: 'c' }, b]).required).toEqual(['b', 'other', 'c']);
});
