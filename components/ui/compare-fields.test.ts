import { expect, test } from 'vitest';
import { compareFields } from './compare-fields';

const changes = (before, after) =>
  compareFields(before, after)
    .filter((field) => field.changed)
    .map(({ path, before, after }) => [path, before, after]);

test('nested fields and list items are compared one by one', () => {
  const before = { address: { city: 'Oslo', zip: '0150' }, tags: ['a'] };
  const after = { address: { city: 'Bergen', zip: '0150' }, tags: ['a', 'b'] };
  expect(changes(before, after)).toEqual([
    ['address.city', 'Oslo', 'Bergen'],
    ['tags[1]', undefined, 'b'],
  ]);
});

test('a deletion removes every field', () => {
  expect(changes({ id: 1, note: null }, null)).toEqual([
    ['id', 1, undefined],
    ['note', null, undefined],
  ]);
});

test('a change of type or shape is a change', () => {
  expect(changes({ a: '5', b: {}, c: { d: 1 } }, { a: 5, b: [], c: null })).toEqual([
    ['a', '5', 5],
    ['b', {}, []],
    ['c', { d: 1 }, null],
  ]);
});

test('a key with a dot in it cannot pass for a nested field', () => {
  expect(changes({ a: { b: 1 } }, { 'a.b': 1 })).toEqual([
    ['a.b', 1, undefined],
    ['["a.b"]', undefined, 1],
  ]);
});
