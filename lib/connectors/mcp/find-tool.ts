// Every call is preceded by a listing, and the SDK takes longer to check a list of 100 tools than to make the call. So the
// gate repeats the SDK's last request for the list, and looks at the one tool that it is about to call.
import { randomUUID } from 'node:crypto';
import type { FetchLike, ListToolsResult, Tool } from '@modelcontextprotocol/client';
import { isListing } from './fetch';

/** `isNewRead`: it follows at once on its proposal, of which `expectRead` was told. No other call may use an early list. */
export type Expected = { name: string; matches: (tool: Tool) => boolean; isNewRead?: boolean };

export type ToolFinder = {
  /** The one that the transport must use. */
  fetch: FetchLike;
  /** Gives the tool's entry if a fresh list has it as expected. On anything unusual it gives none. */
  find: (expected: Expected, signal: AbortSignal) => Promise<Tool | undefined>;
  /** A read has arrived, which must not go by an older list. Says whether its own has been asked for, as `mayAsk` allows. */
  expectRead: (mayAsk: boolean) => boolean;
};

type Listing = { url: string | URL; headers: RequestInit['headers']; message: { params?: { cursor?: string } } };
type Answer = { result: ListToolsResult };

/** A read that takes longer than this to be allowed asks again. */
const AHEAD_MS = 100;

export function toolFinder(fetch: FetchLike, timeoutMs: number): ToolFinder {
  let last: Listing | null = null;
  let ahead: { tools: Promise<Tool[]>; at: number } | null = null;
  /** The last answer, less its id. The next is almost always the same, and then need not be parsed. */
  let known = { text: '', tools: [] as Tool[] };
  // Reads that are refused must not make the gate send anything, so each call that was allowed earns one early listing.
  let hasEarned = false;

  const list = async (signal: AbortSignal): Promise<Tool[]> => {
    if (!last) return [];
    const { url, headers, message } = last;
    const id = randomUUID();
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ ...message, id }), signal });
    // Only a server with more to say gets a stream, and reading it then fails.
    await response.body?.cancel();
    const whole = await response.text();
    if (!response.ok || !whole.includes(id)) throw new Error('This is not the answer');
    const text = whole.replace(id, '');
    if (text !== known.text) known = { text, tools: ((await response.json()) as Answer).result.tools };
    return known.tools;
  };

  return {
    async fetch(url, init = {}) {
      const response = await fetch(url, init);
      if (!isListing(init)) return response;
      const message = JSON.parse(init.body as string) as Listing['message'];
      // A list of several pages, or one that fails, is left to the SDK.
      last = response.ok && message.params?.cursor === undefined ? { url, headers: init.headers, message } : null;
      return response;
    },

    async find({ name, matches, isNewRead }, signal) {
      const early = isNewRead && ahead && performance.now() < ahead.at + AHEAD_MS ? ahead.tools : null;
      [ahead, hasEarned] = [null, true];
      try {
        const found = (await (early ?? list(signal))).find((tool) => tool.name === name);
        return found && matches(found) ? found : undefined;
      } catch {
        last = null;
        return undefined;
      }
    },

    expectRead(mayAsk) {
      ahead = mayAsk && hasEarned ? { tools: list(AbortSignal.timeout(timeoutMs)), at: performance.now() } : null;
      ahead?.tools.catch(() => {});
      hasEarned = false;
      return ahead !== null;
    },
  };
}
