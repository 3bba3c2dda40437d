import type { Instrumentation } from 'next';

/** Under plain `next dev`, opens the database and starts the worker. `countersign start` has already done both. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { isDatabaseOpen } = await import('@/lib/db/database');
    if (isDatabaseOpen()) return;
    await (await import('@/lib/worker/open-gate')).openGate();
    (await import('@/lib/worker/start-worker')).startWorker();
  }
}

/** The error page shows this digest. The route is logged, not the address, which may hold a one-time link. */
export const onRequestError: Instrumentation.onRequestError = async (error, { headers }, { routePath }) => {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { log } = await import('@/lib/base/log');
    const { digest } = error as { digest?: string };
    log.error({ err: error, digest, route: routePath, requestId: headers['x-request-id'] }, 'A page failed');
  }
};
