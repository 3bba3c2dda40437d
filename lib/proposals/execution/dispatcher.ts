import { log } from '@/lib/base/log';
import { acrossWorkspaces } from '@/lib/db/transaction';
import { advanceExecution } from './advance';
import { executeApproved } from './execute';
import { setLocalWorker } from './local-worker';

const SWEEP_SIZE = 200;

type Start = (workspaceId: string, proposalId: string) => void;
type Due = { workspaceId: string; proposalId: string }[];

/**
 * Starts work without waiting for it, so that a slow target holds up nothing else. A job only brings work here
 * promptly. What is due is in the proposal's own rows, where the sweeps find it after a failure or a dead worker.
 */
export type Dispatcher = {
  execute: Start;
  advance: Start;
  executeOverdue: () => Promise<void>;
  advanceDue: () => Promise<void>;
  /** Claims nothing more, and waits for the attempts in flight to be recorded. */
  drain: () => Promise<void>;
};

export function createDispatcher(): Dispatcher {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();

  const track = (key: string, work: Promise<void>): void => {
    const logged = work.catch((error: unknown) => log.error({ err: error }, `Could not ${key}`));
    running.set(
      key,
      logged.finally(() => running.delete(key)),
    );
  };
  const starter =
    (name: string, work: typeof advanceExecution): Start =>
    (workspaceId, proposalId) => {
      const key = `${name} ${proposalId}`;
      if (!running.has(key) && !stopping.signal.aborted) track(key, work(workspaceId, proposalId, stopping.signal));
    };
  const execute = starter('execute', executeApproved);
  const advance = starter('advance', advanceExecution);
  setLocalWorker({ execute, carry: (proposalId, work) => track(`send ${proposalId}`, work(stopping.signal)) });

  return {
    execute,
    advance,
    executeOverdue: async () => (await overdueProposals()).forEach((due) => execute(due.workspaceId, due.proposalId)),
    advanceDue: async () => (await dueExecutions()).forEach((due) => advance(due.workspaceId, due.proposalId)),
    drain: async () => {
      setLocalWorker(undefined);
      stopping.abort();
      while (running.size > 0) await Promise.all(running.values());
    },
  };
}

/** In random order, so that those held up by a pause or a target that is down cannot keep the others out. */
function overdueProposals(): Promise<Due> {
  return acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<Due>`
      SELECT workspace_id AS "workspaceId", id AS "proposalId" FROM proposals
      WHERE status = 'approved' AND execute_on_approval AND not_before < now() - interval '2 seconds' AND expires_at > now()
      ORDER BY random() LIMIT ${SWEEP_SIZE}`,
  );
}

function dueExecutions(): Promise<Due> {
  return acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<Due>`
      SELECT workspace_id AS "workspaceId", proposal_id AS "proposalId" FROM executions
      WHERE due_at <= now() ORDER BY due_at LIMIT ${SWEEP_SIZE}`,
  );
}
