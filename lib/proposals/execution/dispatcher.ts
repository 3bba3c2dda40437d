import pLimit from 'p-limit';
import { log } from '@/lib/base/log';
import { acrossWorkspaces } from '@/lib/db/transaction';
import { advanceExecution } from './advance';
import { executeApproved } from './execute';
import { type InTurn, setLocalWorker } from './local-worker';

const SWEEP_SIZE = 200;
/**
 * Connections that each lane may use to take up work. A backlog waits here and not in the pool, where it would hold up
 * the results of attempts in flight until they read as unknown. No turn is held while a target is called.
 */
const TAKEN_UP_AT_ONCE = 3;

type Start = (workspaceId: string, proposalId: string) => void;
type Work = (workspaceId: string, proposalId: string, inTurn: InTurn, stopping: AbortSignal) => Promise<void>;
type Lane = { start: Start; sweep: () => Promise<void> };
type Due = { workspaceId: string; proposalId: string }[];

/**
 * Starts work without waiting for it, so that a slow target holds up nothing else. A job only brings work here
 * promptly. What is due is in the proposal's own rows, where the sweeps find it after a failure or a dead worker.
 */
export type Dispatcher = {
  execute: Lane;
  advance: Lane;
  /** Claims nothing more, and waits for the attempts in flight to be recorded. */
  drain: () => Promise<void>;
};

export function createDispatcher(): Dispatcher {
  const running = new Map<string, Promise<void>>();
  const stopping = new AbortController();
  const { signal } = stopping;

  const track = (key: string, work: Promise<void>): void => {
    const logged = work.catch((error: unknown) => {
      if (error !== signal.reason) log.error({ err: error }, `Could not ${key}`);
    });
    running.set(
      key,
      logged.finally(() => running.delete(key)),
    );
  };
  const openLane = (name: string, work: Work, findDue: (most: number) => Promise<Due>): Lane => {
    const turns = pLimit(TAKEN_UP_AT_ONCE);
    const inTurn: InTurn = (takeUp) => turns(() => (signal.aborted ? Promise.reject(signal.reason) : takeUp()));
    const start: Start = (workspaceId, proposalId) => {
      const key = `${name} ${proposalId}`;
      if (!running.has(key)) track(key, work(workspaceId, proposalId, inTurn, signal));
    };
    const sweep = async (): Promise<void> => {
      const room = SWEEP_SIZE - turns.pendingCount;
      if (room > 0) for (const due of await findDue(room)) start(due.workspaceId, due.proposalId);
    };
    return { start, sweep };
  };
  const execute = openLane('execute', executeApproved, overdueProposals);
  const advance = openLane('advance', advanceExecution, dueExecutions);
  setLocalWorker({ execute: execute.start, carry: (proposalId, work) => track(`send ${proposalId}`, work(signal)) });

  return {
    execute,
    advance,
    drain: async () => {
      setLocalWorker(undefined);
      stopping.abort();
      while (running.size > 0) await Promise.all(running.values());
    },
  };
}

/** In random order, so that those held up by a pause or a target that is down cannot keep the others out. */
function overdueProposals(most: number): Promise<Due> {
  return acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<Due>`
      SELECT workspace_id AS "workspaceId", id AS "proposalId" FROM proposals
      WHERE status = 'approved' AND execute_on_approval AND not_before < now() - interval '2 seconds' AND expires_at > now()
      ORDER BY random() LIMIT ${most}`,
  );
}

function dueExecutions(most: number): Promise<Due> {
  return acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<Due>`
      SELECT workspace_id AS "workspaceId", proposal_id AS "proposalId" FROM executions
      WHERE due_at <= now() ORDER BY due_at LIMIT ${most}`,
  );
}
