import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { GATHER_MS, nextGapMs, remindAt } from './pace';

/** When an outbox sends, given when its notices arrive. */
function sendTimes(arrivals: number[]) {
  const sends: number[] = [];
  let outbox = { sentAt: null as Date | null, gapMs: 0 };
  for (const arrival of arrivals.toSorted((a, b) => a - b)) {
    if (arrival < (sends.at(-1) ?? 0)) continue;
    const at = Math.max(arrival + GATHER_MS, Number(outbox.sentAt) + outbox.gapMs);
    outbox = { sentAt: new Date(at), gapMs: nextGapMs(outbox, new Date(at)) };
    sends.push(at);
  }
  return sends;
}

describe('the pace of messages', () => {
  it('makes at most four of any minute of notices', () => {
    const minute = fc.array(fc.nat(60_000), { maxLength: 500, size: 'max' });
    fc.assert(
      fc.property(minute, (arrivals) => sendTimes(arrivals).length <= 4),
      { seed: 6 },
    );
  });

  it('slows to one in five minutes in a flood, and is prompt again afterwards', () => {
    const hour = Array.from({ length: 3600 }, (_, second) => second * 1000);
    const sends = sendTimes([...hour, 5_000_000, 5_020_000]);
    expect(sends[10] - sends[9]).toBe(300_000);
    expect(sends.slice(-2)).toEqual([5_002_000, 5_022_000]);
  });

  it('reminds no sooner than halfway through a short review', () => {
    expect(remindAt(new Date(86_400_000), '1h', new Date(0))).toEqual(new Date(82_800_000));
    expect(remindAt(new Date(600_000), '1h', new Date(0))).toEqual(new Date(300_000));
  });
});
