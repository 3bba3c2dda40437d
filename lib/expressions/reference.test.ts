import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate } from './evaluate';
import { functions } from './functions';

const page = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
const examples = [...page.split('### Functions')[1].matchAll(/^\| `(.+?)` +\| `(.+?)`/gm)];

test('the manual has a true example of every function', () => {
  for (const [, source, result] of examples) expect(evaluate(source, {}), source).toEqual(JSON.parse(result));
  const names = Object.keys(functions).map((signature) => signature.split('(')[0]);
  expect(names.filter((name) => !examples.some(([, source]) => source.includes(`${name}(`)))).toEqual([]);
});
