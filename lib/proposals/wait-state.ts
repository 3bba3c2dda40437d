import { log } from '@/lib/base/log';
import { singleton } from '@/lib/base/singleton';
import type { Proposal } from '@/lib/db/generated/client';
import { select } from '@/lib/db/rows';
import { type Tx, inWorkspaceEagerly } from '@/lib/db/transaction';

/** Only a lost notice waits this long. */
const POLL_MS = 15_000;
const READ_AT_ONCE = 250;

/** All that decides whether a wait goes on. */
export type WaitState = Pick<
  Proposal,
  'id' | 'agentId' | 'status' | 'notBefore' | 'expiresAt' | 'executeOnApproval'
> & {
  gateIsAtWork: boolean | null;
};

type Watch = { workspaceId: string; seen: WaitState; onChange: () => void };

const polling = singleton<{ watches: Set<Watch>; timer?: NodeJS.Timeout }>('wait poll', () => ({ watches: new Set() }));

export function readWaitStates(tx: Tx, ids: string[]): Promise<WaitState[]> {
  return select<WaitState>(tx)`
    SELECT p.* FROM unnest(${ids}::text[]) AS wanted, LATERAL (
      SELECT id, agent_id AS "agentId", status, not_before AS "notBefore", expires_at AS "expiresAt",
        execute_on_approval AS "executeOnApproval",
        successor_due OR NOT run_by_agent AND (SELECT status FROM executions WHERE proposal_id = wanted) IN ('queued', 'running')
          AS "gateIsAtWork"
      FROM proposals WHERE id = wanted OFFSET 0) p`;
}

/** Calls back if a slow poll finds another state. All waits share it: a look each would keep a core busy. Returns the way to stop. */
export function pollForChange(watch: Watch): () => void {
  polling.watches.add(watch);
  polling.timer ??= setInterval(
    () => poll().catch((error: unknown) => log.warn({ err: error }, 'Could not look for lost notices')),
    POLL_MS,
  ).unref();
  return () => void polling.watches.delete(watch);
}

async function poll(): Promise<void> {
  const all = [...polling.watches];
  for (const workspaceId of new Set(all.map((watch) => watch.workspaceId))) {
    const watches = all.filter((watch) => watch.workspaceId === workspaceId);
    while (watches.length > 0) {
      const some = watches.splice(0, READ_AT_ONCE);
      const ids = some.map(({ seen }) => seen.id);
      const states = await inWorkspaceEagerly(workspaceId, 'none', (tx) => readWaitStates(tx, ids));
      const current = new Set(states.map((state) => JSON.stringify(state)));
      for (const { seen, onChange } of some) if (!current.has(JSON.stringify(seen))) onChange();
    }
  }
}
