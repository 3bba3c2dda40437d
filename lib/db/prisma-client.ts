import { AsyncLocalStorage } from 'node:async_hooks';
import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { singleton } from '@/lib/base/singleton';
import { Prisma, PrismaClient } from './generated/client';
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
  const client = new PrismaClient({ adapter: factory, transactionOptions: { maxWait: 60_000, timeout: 600_000 } });
  return client.$extends(ownWorkspaceOnly) as unknown as PrismaClient;
}

type Call = (...args: unknown[]) => Promise<unknown>;
type Callable = Record<string, Call & Record<string, Call>>;

/**
 * Stands in for a transaction's Prisma client until it is first used. Making one costs as much as a statement, and
 * the transactions on the way from a proposal to its effect seldom need it.
 */
export function joinWhenUsed(
  prisma: PrismaClient,
  session: Session,
): { db: Prisma.TransactionClient; leave: () => void } {
  let joined: Promise<Callable> | undefined;
  let leave: (() => void) | undefined;
  const join = (): Promise<Callable> => {
    if (!session.open) throw new Error('The transaction has ended');
    return (joined ??= new Promise((resolve, reject) => {
      const left = new Promise<void>((end) => (leave = end));
      const hold = (db: unknown): Promise<void> => (resolve(db as Callable), left);
      currentSession.run(session, () => prisma.$transaction(hold).catch(reject));
    }));
  };
  const standIn = (find: (key: string) => unknown): object => new Proxy({}, { get: (_, key: string) => find(key) });
  const db = standIn((key) =>
    key.startsWith('$')
      ? async (...args: unknown[]) => (await join())[key]!(...args)
      : standIn(
          (method) =>
            async (...args: unknown[]) =>
              (await join())[key]![method]!(...args),
        ),
  );
  return { db: db as Prisma.TransactionClient, leave: () => leave?.() };
}

const modelsInWorkspaces = new Set<string>(
  Object.values(Prisma.ModelName).filter((model) => 'workspaceId' in Prisma[`${model}ScalarFieldEnum`]),
);

/** The first of a workspace's two seals: every model call names it. Plain SQL names it itself. Row security is the second. */
const ownWorkspaceOnly = Prisma.defineExtension({
  query: {
    $allModels: {
      $allOperations({ model, operation, args, query }) {
        const workspaceId = currentSession.getStore()?.workspaceId;
        if (!workspaceId || !modelsInWorkspaces.has(model) || operation.startsWith('create')) return query(args);
        const { where = {} } = args as { where?: { AND?: object } };
        return query({ ...args, where: { ...where, AND: [where.AND ?? [], { workspaceId }].flat() } } as typeof args);
      },
    },
  },
});
