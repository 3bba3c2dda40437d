import type { Tx } from '@/lib/db/transaction';
import { type Scope, cohort, medianSeconds } from './cohort';
import { type Insights, QUICK_SECONDS } from './insights';

/** Proposals that were stopped, and requests that were refused before they became one. */
export function countRefusals(tx: Tx, scope: Scope): Promise<Insights['refusals']> {
  const { workspaceId, from, until, agent, operation } = scope;
  return tx.db.$queryRaw`
    SELECT refusal AS cause, 'proposal' AS stage, count(*)::int AS count FROM (${cohort(scope)}) c
    WHERE refusal IS NOT NULL GROUP BY refusal
    UNION ALL
    SELECT data ->> 'code', 'request', count(*)::int FROM events
    WHERE workspace_id = ${workspaceId} AND type = 'request.refused' AND data ->> 'what' = 'propose' AND at > ${from} AND at <= ${until}
      AND (${agent}::text IS NULL OR actor_id IN (SELECT id FROM agents WHERE name = ${agent}))
      AND (${operation}::text IS NULL OR data ->> 'operation' = ${operation})
    GROUP BY 1
    ORDER BY count DESC, cause, stage`;
}

/** Every approval counts, even one that was later withdrawn or revoked: it took the same attention. */
export async function countReviewers(tx: Tx, scope: Scope): Promise<Insights['reviewers']> {
  type Row = Omit<Insights['reviewers'][number], 'supportUntil'> & { supportUntil: Date | null };
  const rows = await tx.db.$queryRaw<Row[]>`
    WITH c AS (SELECT id, status, created_at, ended_at, ended_by FROM (${cohort(scope)}) c), decisions AS (
      SELECT a.member_id, true AS approved, a.approved_at - c.created_at AS waited,
        coalesce(a.approved_at - o.opened_at <= make_interval(secs => ${QUICK_SECONDS}), true) AS quick
      FROM c JOIN approvals a ON a.proposal_id = c.id
      LEFT JOIN openings o ON o.proposal_id = a.proposal_id AND o.member_id = a.member_id
      UNION ALL
      SELECT ended_by, false, ended_at - created_at, false FROM c WHERE status = 'rejected')
    SELECT m.id, m.name, m.support_until AS "supportUntil", (count(*) FILTER (WHERE approved))::int AS approvals,
      (count(*) FILTER (WHERE NOT approved))::int AS rejections, (count(*) FILTER (WHERE quick))::int AS "quickApprovals",
      ${medianSeconds('waited')} AS "medianSecondsToDecide"
    FROM decisions JOIN members m ON m.id = member_id GROUP BY m.id ORDER BY count(*) DESC, m.name`;
  return rows.map((row) => ({ ...row, supportUntil: row.supportUntil?.toISOString() ?? null }));
}
