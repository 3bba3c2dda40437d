import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { isInstalled, whenStale } from './stale.js';

let root;
beforeEach(() => void (root = mkdtempSync(path.join(os.tmpdir(), 'stale-'))));
afterEach(() => rmSync(root, { recursive: true }));

function write(file, content) {
  mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  writeFileSync(path.join(root, file), content);
}

async function builds(make = async () => write('out/built', '')) {
  const spy = vi.fn(make);
  await whenStale(root, ['src', 'absent'], 'out', spy);
  return spy.mock.calls.length === 1;
}

test('a build runs again when a source is edited, added or removed, and not for a touch or a test', async () => {
  write('src/deep/a.ts', 'one');
  expect(await builds()).toBe(true);
  utimesSync(path.join(root, 'src/deep/a.ts'), 1, 1);
  write('src/a.test.ts', '');
  expect(await builds()).toBe(false);
  write('src/deep/a.ts', 'two');
  expect(await builds()).toBe(true);
  write('src/b.ts', '');
  expect(await builds()).toBe(true);
  rmSync(path.join(root, 'src/b.ts'));
  expect(await builds()).toBe(true);
});

test('a failed build leaves its output stale, even once the edit is undone', async () => {
  write('src/a.ts', 'good');
  await builds();
  write('src/a.ts', 'bad');
  await expect(builds(() => Promise.reject(new Error('No')))).rejects.toThrow('No');
  write('src/a.ts', 'good');
  expect(await builds()).toBe(true);
});

test('packages count as installed only at their locked versions', () => {
  const packages = { '': {}, 'node_modules/a': { version: '2.0.0' }, 'node_modules/b': { optional: true } };
  write('package-lock.json', JSON.stringify({ packages }));
  expect(isInstalled(root)).toBe(false);
  write('node_modules/a/package.json', '{"version": "1.0.0"}');
  expect(isInstalled(root)).toBe(false);
  write('node_modules/a/package.json', '{"version": "2.0.0"}');
  expect(isInstalled(root)).toBe(true);
});
