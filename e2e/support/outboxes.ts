import { sql } from './gate';

/** Stands in for waiting: the workspace's outboxes behave as if this much more time had passed. */
export function passTime(workspaceId: string, seconds: number) {
  return sql(
    `UPDATE outboxes SET due_at = due_at - $2 * interval '1s', sent_at = sent_at - $2 * interval '1s' WHERE workspace_id = $1`,
    [workspaceId, seconds],
  );
}

/** The jobs that are due and the notices that are not done, so that at 0 a test can say what was not sent. */
export async function unsent(workspaceId: string, { jobsOnly = false } = {}) {
  const [{ jobs, notices }] = await sql(
    `SELECT (SELECT count(*)::int FROM pgboss.job WHERE data->>'workspaceId' = $1 AND data->>'kind' LIKE 'notices.%'
        AND state < 'completed' AND start_after <= now()) AS jobs,
      (SELECT count(*)::int FROM notices WHERE workspace_id = $1 AND done_at IS NULL) AS notices`,
    [workspaceId],
  );
  return jobs + (jobsOnly ? 0 : notices);
}
