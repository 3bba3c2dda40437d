import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startScript } from '@/e2e/support/script';
import { lockFolder } from './embedded-lock';

const root = mkdtempSync(path.join(os.tmpdir(), 'lock-'));
afterAll(() => rmSync(root, { recursive: true }));

test('a stalled process keeps its lock, and a killed one loses it at once', async () => {
  const folder = path.join(root, 'a folder whose path is too long for a socket '.repeat(3));
  const holder = await startScript(`
    import { lockFolder } from '@/lib/db/embedded-lock';
    await lockFolder(${JSON.stringify(folder)});`);
  onTestFinished(() => holder.kill('SIGKILL'));

  holder.kill('SIGSTOP');
  await expect(lockFolder(folder)).rejects.toThrow(`in use by another Countersign (process ${holder.pid})`);

  holder.kill('SIGKILL');
  await once(holder, 'exit');
  const unlock = await lockFolder(folder);
  await unlock();
  expect(readdirSync(path.join(folder, 'lock'))).toEqual([]);
});

test('of many that start together, at most one gets the lock, and the rest leave none behind', async () => {
  const folder = path.join(root, 'contested');
  const tries = await Promise.allSettled(Array.from({ length: 10 }, () => lockFolder(folder)));
  const winners = tries.filter(({ status }) => status === 'fulfilled');
  expect(winners.length).toBeLessThanOrEqual(1);
  expect(readdirSync(path.join(folder, 'lock'))).toHaveLength(winners.length);
  await winners[0]?.value();
});
