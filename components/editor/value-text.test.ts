import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readValue, showValue } from './value-text';

test('any value reads back as it was shown', () => {
  const scalar = fc.oneof(
    fc.string(),
    fc.integer(),
    fc.boolean(),
    fc.constantFrom(null, '', '12', 'null', '"{{ a }}"', '[draft] {{ a }}'),
  );
  fc.assert(
    fc.property(fc.oneof(scalar, fc.array(scalar), fc.record({ a: scalar })), (value) => {
      expect(readValue(showValue(value))).toEqual({ value, mistake: null });
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('an expression is text, broken JSON is a mistake, and a long id is not rounded', () => {
  expect(readValue('{{ args.id }}')).toEqual({ value: '{{ args.id }}', mistake: null });
  expect(readValue('{"a": {{ args.id }}}').mistake).toMatch('not valid JSON');
  expect(readValue('12345678901234567890').value).toBe('12345678901234567890');
});
