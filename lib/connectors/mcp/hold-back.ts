// The SDK takes as long to make a request ready as a quick server takes to answer it. So it is given a read while the
// claim commits, and the request waits in the transport's `fetch` until it may be sent.
import { randomUUID } from 'node:crypto';
import { singleton } from '@/lib/base/singleton';

export const HELD_HEADER = 'countersign-held';

/** Call `drop` in any case. A request that has not been released by then is never sent. */
export type HeldBack<Answer> = { release: () => Promise<Answer>; drop: () => void };

const verdicts = singleton('mcp.held-back', () => new Map<string, Promise<boolean>>());

/** `ask` must send its request over HTTP, with these headers. */
export function holdBack<Answer>(ask: (headers: Record<string, string>) => Promise<Answer>): HeldBack<Answer> {
  const id = randomUUID();
  let decide = (_maySend: boolean): void => {};
  verdicts.set(id, new Promise((resolve) => (decide = resolve)));
  const drop = (): void => (decide(false), void verdicts.delete(id));
  const answer = ask({ [HELD_HEADER]: id });
  // The SDK may give up first.
  answer.catch(drop);
  return { release: () => (decide(true), answer), drop };
}

export async function requireRelease(id: string): Promise<void> {
  if (!(await verdicts.get(id))) throw new Error('The request was dropped');
}
