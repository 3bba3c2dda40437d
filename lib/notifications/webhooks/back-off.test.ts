import { expect, it } from 'vitest';
import { pauseAfter } from './back-off';

const DAY_MS = 86_400_000;

it('backs off from five seconds to a day, and then gives up', () => {
  expect([1, 12, 13].map((tries) => pauseAfter(tries, 0))).toEqual([5000, DAY_MS, null]);
});

it('waits longer if the receiver asks, but never past a day', () => {
  expect([-1, 60_000, Infinity].map((askedMs) => pauseAfter(1, askedMs))).toEqual([5000, 60_000, DAY_MS]);
});
