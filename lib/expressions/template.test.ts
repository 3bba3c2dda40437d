import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderPath } from './path';
import { checkTemplate, render } from './template';

const scope = { args: { n: 2, none: null, text: '{{ 1 + 1 }}', file: 'a b/c.txt' } };

test('one expression keeps its type, and anything more is text', () => {
  expect(render(['{{ args.n }}', '{{ [args.n] }}\n', '#{{ args.n }}', '{{ {"a": {"b": "}}"}} }}'], scope)).toEqual([
    2,
    [2],
    '#2',
    { a: { b: '}}' } },
  ]);
});

test('an absent argument is left out, and a null one is not', () => {
  expect(render({ a: '{{ args.gone }}', b: '{{ args.gone.deeper }}', c: '{{ args.none }}' }, scope)).toStrictEqual({
    c: null,
  });
});

test.each(['x{{ args.gone }}', '{{ args.gone + 1 }}', '{{ found.gone }}'])('%s fails', (template) => {
  expect(() => render(template, { ...scope, found: {} })).toThrow('No such key: gone');
});

test('a value is never read as a template', () => {
  expect(render('{{ args.text }}!', scope)).toBe('{{ 1 + 1 }}!');
});

test('any text stays one segment of a path', () => {
  const text = fc.string({ minLength: 1, unit: fc.constantFrom(...'/.?#%2eE\\ \r\né😀') });
  fc.assert(
    fc.property(
      text.filter((id) => id !== '.' && id !== '..'),
      (id) => {
        const { pathname } = new URL(`http://target${renderPath('/a/{{ id }}/b', { id })}`);
        expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', id, 'b']);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each(['', '.', '..', null, ['a', 'b']])('%j is refused as a segment', (id) => {
  expect(() => renderPath('/a/{{ id }}', { id })).toThrow(/path/);
});

test('segments keeps slashes, and checks each piece', () => {
  expect(renderPath('/files/{{ segments(args.file) }}', scope)).toBe('/files/a%20b/c.txt');
  expect(renderPath('{{ segments(location) }}', { location: '/jobs/7' })).toBe('/jobs/7');
  for (const file of ['a/../b', 'a//b', '/a', 'a/']) {
    expect(() => renderPath('/files/{{ segments(file) }}', { file })).toThrow('segment');
  }
});

test('a mistake is pointed at within the whole template', () => {
  expect(checkTemplate('Hi {{ arg.x }}', { args: 'any' })).toMatch(/column 7\)\nHi \{\{ arg.x }}\n {6}\^$/);
  expect(checkTemplate('Hi {{ args.x }', { args: 'any' })).toContain('never closed');
  expect(checkTemplate('{{ args.x }} == 1', { args: 'any' }, 'bool')).toContain('one {{ }}');
});
