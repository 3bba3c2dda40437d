import { log } from '@/lib/base/log';
import { acrossWorkspaces } from '@/lib/db/transaction';
import { advanceExecution } from './advance';

const SWEEP_SIZE = 200;

export type Dispatcher = {
  /** Starts on one execution without waiting for it, so that a slow target holds up nothing else. */
  start: (workspaceId: string, proposalId: string) => void;
  /** Starts on every execution whose time has come: a pause is over, or its worker has gone quiet. */
  startDue: () => Promise<void>;
  /** Claims nothing more, and waits for the attempts in flight to be recorded. */
  drain: () => Promise<void>;
};

export function createDispatcher(): Dispatcher {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();

  const start: Dispatcher['start'] = (workspaceId, proposalId) => {
    if (running.has(proposalId) || stopping.signal.aborted) return;
    const run = advanceExecution(workspaceId, proposalId, stopping.signal)
      // It is still due in the database, so the next sweep takes it up again.
      .catch((error: unknown) => log.error({ err: error, proposalId }, 'Could not advance an execution'))
      .finally(() => running.delete(proposalId));
    running.set(proposalId, run);
  };

  return {
    start,
    startDue: async () => {
      const due = await acrossWorkspaces(
        'due work',
        (db) => db.$queryRaw<{ workspaceId: string; proposalId: string }[]>`
          SELECT workspace_id AS "workspaceId", proposal_id AS "proposalId" FROM executions
          WHERE due_at <= now() ORDER BY due_at LIMIT ${SWEEP_SIZE}`,
      );
      for (const { workspaceId, proposalId } of due) start(workspaceId, proposalId);
    },
    drain: async () => {
      stopping.abort();
      await Promise.all(running.values());
    },
  };
}
