import { hash } from 'node:crypto';
import type pg from 'pg';
import { PendingRows } from './pending-rows';

/** Statements are prepared by name, up to this many, since the text of some varies without end. */
const MOST_PREPARED = 2000;
const names = new Map<string, string>();

function nameOf(text: string): string | undefined {
  if (!names.has(text) && names.size < MOST_PREPARED && text.length < 20_000) names.set(text, hash('sha1', text));
  return names.get(text);
}

/**
 * One transaction's use of a connection. Statements go out in order without waiting for each other's replies, so
 * those issued together cost one round trip. Pending rows go out ahead of whatever might read them.
 */
export class Session {
  readonly rows = new PendingRows();
  open = true;
  /** The workspace that model calls are confined to; null under the directory role. */
  workspaceId: string | null = null;
  /** The error that aborted the transaction, which explains more than those that follow from it. */
  failure: unknown;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly client: pg.PoolClient) {}

  /** Not waited for. Should it fail, the reply to the first statement comes later, and no second is sent. */
  begin(): void {
    this.send({ text: 'BEGIN' }).catch(() => (this.open = false));
  }

  query(config: pg.QueryConfig): Promise<pg.QueryResult> {
    if (!this.open) return Promise.reject(new Error('The transaction has ended'));
    const pending = this.rows.take();
    if (pending) void this.send(pending);
    return this.send(config);
  }

  async commit(): Promise<void> {
    // PostgreSQL answers the COMMIT of an aborted transaction with ROLLBACK, not with an error.
    if ((await this.query({ text: 'COMMIT' })).command !== 'COMMIT') throw this.failure;
  }

  /** Returns whether the connection is fit to be used again. */
  rollback(): Promise<boolean> {
    return this.send({ text: 'ROLLBACK' }).then(
      () => true,
      () => false,
    );
  }

  private send(config: pg.QueryConfig): Promise<pg.QueryResult> {
    const named = { ...config, name: config.values ? nameOf(config.text) : undefined };
    const { pipeline, connection } = this.client as pg.PoolClient & { pipeline: boolean; connection: pg.Connection };
    let reply: Promise<pg.QueryResult>;
    if (pipeline) {
      connection.stream.cork();
      process.nextTick(() => connection.stream.uncork());
      reply = this.client.query(named);
    } else {
      reply = this.last.then(() => this.client.query(named));
    }
    this.last = reply.catch((error: unknown) => void (this.failure ??= error));
    return reply;
  }
}
