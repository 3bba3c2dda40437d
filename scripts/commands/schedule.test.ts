import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { schedule } from './schedule.js';

test('jobs fill the lanes, and a failure stops only what comes after it', async () => {
  const started = [];
  let running = 0;
  let mostAtOnce = 0;
  const job = (name, after = undefined) => ({
    name,
    after,
    work: async () => {
      started.push(name);
      mostAtOnce = Math.max(mostAtOnce, ++running);
      await setImmediate();
      running--;
      if (name === 'broken') throw new Error(name);
    },
  });
  const jobs = [job('build'), job('browser', 'build'), job('broken'), job('orphan', 'broken'), job('lint')];
  expect(await schedule(jobs, 2)).toEqual(['broken', 'orphan']);
  expect(started).toEqual(['build', 'broken', 'browser', 'lint']);
  expect(mostAtOnce).toBe(2);
});
