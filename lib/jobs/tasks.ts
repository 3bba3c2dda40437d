import type { JobIds, JobKind } from './queue';

export type JobHandler = { kind: string; run: (workspaceId: string, ids: JobIds) => Promise<unknown> };

/** Work that every worker does on a timer, a run at a time. Workers do not take turns, so it must be safe to overlap. */
export type Routine = { name: string; everyMs: number; run: () => Promise<unknown> };

/** What one domain asks of the worker. */
export type Tasks = { handlers: JobHandler[]; routines: Routine[] };

/** A handler that throws is run again with back-off, 12 times at most. */
export function handle<Ids extends JobIds>(
  { kind }: JobKind<Ids>,
  run: (workspaceId: string, ids: Ids) => Promise<unknown>,
): JobHandler {
  return { kind, run: (workspaceId, ids) => run(workspaceId, ids as Ids) };
}
