import { startGate } from '@/cli/start';
import { database } from '@/lib/db/database';
import { freePort } from '@/scripts/commands/free-port.js';
import { gateSettings } from './database';

async function start() {
  const { env } = await gateSettings();
  Object.assign(process.env, env, { PORT: String(await freePort()) });
  const { url } = await startGate({ console: false });
  return { url, operatorToken: env.COUNTERSIGN_OPERATOR_TOKEN };
}

/** The gate that every integration test in this process shares: the API and the worker, with no console. */
export function sharedGate(): ReturnType<typeof start> {
  return (globalThis.testGate ??= start());
}

/** SQL as the database's owner, who is outside the promises: for tampering, and for counting independently. */
export async function sql(text: string, values?: unknown[]) {
  return (await database().pool.query(text, values)).rows;
}
