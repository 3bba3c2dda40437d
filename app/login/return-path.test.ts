import { expect, test } from 'vitest';
import { returnPath } from './return-path';

test('a path in the console is kept, with its query', () => {
  expect(returnPath('/w/acme/history?q=refund')).toBe('/w/acme/history?q=refund');
});

test.each([
  'https://example.com/',
  '//example.com',
  '/\\example.com',
  '/\t/example.com',
  '/.//example.com',
  'javascript:alert(1)',
  'http://',
  undefined,
  ['/a', '/b'],
])('%j leads home', (next) => {
  expect(returnPath(next)).toBe('/');
});
