// The SDK takes as long to make a request ready as a quick server takes to answer it. So it is given a read while the
// claim commits, and the request waits in the transport's `fetch` until it may be sent.
import { randomUUID } from 'node:crypto';
import { singleton } from '@/lib/base/singleton';

export const HELD_HEADER = 'countersign-held';

/** The SDK's time-out runs meanwhile, so after this long the request is dropped, and made afresh when it is released. */
export const MOST_HELD_MS = 50;

/** Call `drop` in any case. A request that has not been released by then is never sent. */
export type HeldBack<Answer> = { release: () => Promise<Answer>; drop: () => void };

const verdicts = singleton('mcp.held-back', () => new Map<string, Promise<boolean>>());

/** `ask` must send its request over HTTP, with these headers. */
export function holdBack<Answer>(ask: (headers: Record<string, string>) => Promise<Answer>): HeldBack<Answer> {
  const id = randomUUID();
  let decide = (_maySend: boolean): void => {};
  verdicts.set(id, new Promise((resolve) => (decide = resolve)));
  let isHeld = true;
  const drop = (): void => {
    isHeld = false;
    clearTimeout(timer);
    decide(false);
    verdicts.delete(id);
  };
  const timer = setTimeout(drop, MOST_HELD_MS);
  const answer = ask({ [HELD_HEADER]: id });
  answer.catch(() => {});
  const release = (): Promise<Answer> => {
    clearTimeout(timer);
    decide(true);
    return isHeld ? answer : ask({});
  };
  return { release, drop };
}

export async function requireRelease(id: string): Promise<void> {
  if (!(await verdicts.get(id))) throw new Error('The request was dropped');
}
