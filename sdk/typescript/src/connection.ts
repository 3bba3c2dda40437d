import { CountersignError } from './errors.js';
import type { Connection, Fetch } from './http.js';

export type ClientOptions = {
  /** Default: COUNTERSIGN_URL, or http://localhost:3000. */
  url?: string | undefined;
  /** The agent's key. Default: COUNTERSIGN_KEY. */
  key?: string | undefined;
  /** How often one request is tried again. The default of 8 outlasts about half a minute. */
  retries?: number;
  fetch?: Fetch;
};

export function connectWith(options: ClientOptions): Connection {
  const url = gateUrl(options.url);
  const key = (options.key ?? process.env.COUNTERSIGN_KEY)?.trim();
  if (!key || !/^[!-~]+$/.test(key)) {
    throw new CountersignError('invalid_options', "Set COUNTERSIGN_KEY to the agent's key, or pass it as `key`.");
  }
  return { url, key, retries: options.retries ?? 8, fetch: options.fetch ?? fetch };
}

export function gateUrl(given: string | undefined): string {
  const url = (given || process.env.COUNTERSIGN_URL || 'http://localhost:3000').trim();
  // A link into the gate names it too. Any other path is another program's, which must not be sent the key.
  if (/^https?:\/\/[^/]+(\/*$|\/(api|w)(\/|$))/.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new CountersignError(
    'invalid_options',
    `The gate's address must be like http://localhost:3000, with no path, not "${url}".`,
  );
}
