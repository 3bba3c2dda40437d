import type { AgentRef } from '@/lib/access/standing';
import { inPipeline } from '@/lib/db/pipeline';
import { type Outcome, recordOutcome } from '../execution/report-outcome';
import { type Use, keyOf } from './use';

// After an edit, a default or a user's answer, Claude reports other input than it asked with. So the call's id decides,
// and its input only between calls that share one. A successor that the agent made itself belongs to another call.
const PERMITTED = `
  WITH RECURSIVE line AS (
    SELECT proposal_id AS id, key FROM idempotency_keys WHERE workspace_id = $1 AND agent_id = $2 AND key > $4 AND key < $5
    UNION ALL
    SELECT next.id, line.key FROM line, LATERAL (
      SELECT n.id FROM proposals p JOIN proposals n ON n.id = p.successor_id
      WHERE p.id = line.id AND (p.ended_cause <> 'superseded' OR n.edited_by IS NOT NULL) LIMIT 1) next)
  SELECT id FROM line WHERE (SELECT true FROM executions WHERE workspace_id = $1 AND proposal_id = line.id)
  ORDER BY key = $3 DESC, id DESC LIMIT 1`;

/** Records how a tool call ended. Gives its proposal's id, or null if the gate permitted no such call. */
export async function reportTool(agent: AgentRef, use: Use, status: Outcome['status']): Promise<string | null> {
  const { workspaceId, agentId } = agent;
  const { key, from, to } = keyOf(use);
  const id = await inPipeline(
    workspaceId,
    'none',
    (sql) => sql<{ id: string }>(PERMITTED, workspaceId, agentId, key, from, to),
    (_tx, [found]) => found?.id ?? null,
  );
  if (id) await recordOutcome(agent, id, { status });
  return id;
}
