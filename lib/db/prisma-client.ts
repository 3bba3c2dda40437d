import { AsyncLocalStorage } from 'node:async_hooks';
import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { singleton } from '@/lib/base/singleton';
import { PrismaClient } from './generated/client';
import type { Session } from './session';

export const currentSession = singleton('transaction', () => new AsyncLocalStorage<Session>());

/**
 * A Prisma client whose transactions join the current session instead of taking a connection of their own, so that
 * model calls and plain statements share one. It swaps the adapter's `client`, which is internal: versions are pinned.
 */
export function createPrismaClient(pool: pg.Pool): PrismaClient {
  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  const leftToTheSession = async (): Promise<void> => {};
  factory.connect = async () => {
    const adapter = await connect();
    adapter.startTransaction = async () =>
      Object.assign(Object.create(adapter), {
        client: currentSession.getStore(),
        options: { usePhantomQuery: true },
        commit: leftToTheSession,
        rollback: leftToTheSession,
      });
    return adapter;
  };
  return new PrismaClient({ adapter: factory, transactionOptions: { maxWait: 60_000, timeout: 600_000 } });
}
