import Big from 'big.js';
import TinyQueue from 'tinyqueue';
import type { Usage } from './decision';

export type Weight = { count: number; cost: string | null; currency: string };

type Sums = { actions: number; count: number; costs: Map<string, Big> };
type Held = Weight & { sums: Sums; untilMs: number };

/** Running sums for a walk through history. It holds only what still weighs, so its size does not grow with the walk. */
export class PastUsage {
  readonly #sums = new Map<string, Sums>();
  readonly #held = new TinyQueue<Held>([], (a, b) => a.untilMs - b.untilMs);

  /** Moves forward in time, releasing what has stopped weighing. */
  advanceTo(nowMs: number): void {
    while ((this.#held.peek()?.untilMs ?? Infinity) <= nowMs) adjust(this.#held.pop()!, -1);
  }

  hold(key: string, { count, cost, currency }: Weight, untilMs: number): void {
    const sums = this.#sums.get(key) ?? { actions: 0, count: 0, costs: new Map<string, Big>() };
    const held = { count, cost, currency, sums, untilMs };
    this.#sums.set(key, sums);
    this.#held.push(held);
    adjust(held, 1);
  }

  read(key: string, currency: string): Usage {
    const sums = this.#sums.get(key);
    return { actions: sums?.actions ?? 0, count: sums?.count ?? 0, cost: sums?.costs.get(currency)?.toNumber() ?? 0 };
  }
}

function adjust({ sums, count, cost, currency }: Held, sign: 1 | -1): void {
  sums.actions += sign;
  sums.count += sign * count;
  if (cost === null) return;
  const sum = sums.costs.get(currency) ?? new Big(0);
  sums.costs.set(currency, sign > 0 ? sum.plus(cost) : sum.minus(cost));
}
