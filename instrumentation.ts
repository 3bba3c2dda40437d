/** Under plain `next dev`, opens the database and starts the worker. `countersign start` has already done both. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { isDatabaseOpen } = await import('@/lib/db/database');
    if (isDatabaseOpen()) return;
    await (await import('@/lib/worker/open-gate')).openGate();
    (await import('@/lib/worker/start-worker')).startWorker();
  }
}
