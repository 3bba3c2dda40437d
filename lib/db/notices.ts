import { EventEmitter } from 'node:events';
import pg from 'pg';
import { log } from '@/lib/base/log';
import { singleton } from '@/lib/base/singleton';

export const CHANNEL = 'countersign';
const RECONNECT_MS = 1000;

const topics = singleton('notices', () => new EventEmitter().setMaxListeners(0));

/**
 * Calls back after any instance commits a transaction that announced this topic. A notice says only "look again",
 * and one can be lost, so a subscriber also polls slowly. Returns the way to unsubscribe.
 */
export function subscribe(topic: string, onNotice: () => void): () => void {
  topics.on(topic, onNotice);
  return () => void topics.off(topic, onNotice);
}

function deliver({ payload }: pg.Notification): void {
  for (const topic of payload?.split(' ') ?? []) topics.emit(topic);
}

/** The process's one LISTEN. The embedded database has a single connection, which has to carry it too. */
export async function listen(pool: pg.Pool, connectionString: string | null): Promise<() => Promise<void>> {
  if (!connectionString) {
    pool.on('connect', (client) => client.on('notification', deliver));
    await pool.query(`LISTEN ${CHANNEL}`);
    return async () => {};
  }

  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let wanted = false;
  const connect = async (): Promise<void> => {
    client = new pg.Client({ connectionString, application_name: 'countersign-listener', keepAlive: true });
    client.on('notification', deliver);
    client.on('error', (error) => log.warn({ cause: error.message }, 'Lost the connection that listens for changes'));
    client.once('end', () => {
      // A failed attempt ends its client too, which schedules the next.
      if (wanted) retry = setTimeout(() => connect().catch(() => {}), RECONNECT_MS);
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    // Anything may have changed while nobody was listening.
    for (const topic of topics.eventNames()) topics.emit(topic);
  };
  await connect();
  wanted = true;
  return async () => {
    wanted = false;
    clearTimeout(retry);
    await client.end();
  };
}
