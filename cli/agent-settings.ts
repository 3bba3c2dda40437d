import { GateError } from '@/lib/base/errors';

/** Where the gate is and who is calling, for the commands that act as an agent. A key is never an argument: `ps` shows those. */
export function agentSettings(options: { url?: string }): { url: string; key: string } {
  const url = (options.url || process.env.COUNTERSIGN_URL || 'http://localhost:3000').trim();
  const key = process.env.COUNTERSIGN_KEY?.trim();
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new GateError('invalid_request', `The gate's address must be like http://localhost:3000, not "${url}".`);
  }
  if (!key) throw new GateError('unauthenticated', "Set COUNTERSIGN_KEY to the agent's key.");
  return { url, key };
}
