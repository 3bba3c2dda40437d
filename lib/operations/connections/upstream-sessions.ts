// What the database knows of agents' sessions with MCP servers. The sessions themselves are in lib/connectors/mcp.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { singleton } from '@/lib/base/singleton';
import type { SessionOwner } from '@/lib/connectors/connector';
import { commandNamesFor } from '@/lib/connectors/mcp/commands';
import { expectRead } from '@/lib/connectors/mcp/sessions';
import { subscribe } from '@/lib/db/notices';
import { inPipeline } from '@/lib/db/pipeline';
import { acrossWorkspaces, inWorkspace } from '@/lib/db/transaction';
import type { LoadedOperation } from '../load-operation';

export const SESSION_LOST =
  'Your session with this server was lost, and with it whatever earlier calls had set up there, such as an open page.';

type Ref = { id: string; workspaceId: string; name: string };
type Entry = { agentId: string; sessionId: string; effectId?: string };

/**
 * `isNews`: the agent has yet to hear of a loss, and the caller must tell it. `sinceProposed` is about `effectId`.
 * Without `expose` a connection cannot be marked stateless, so there a loss stops nothing and is told with a result.
 */
export type Loss = { isNews: boolean; sinceProposed: boolean; isExposed: boolean };

const REPLACED_TOPIC = 'session-replaced';

/** The sessions that reads have entered since any instance last replaced one. The expiry is for a lost notice. */
const entered = singleton('entered sessions', () => {
  const ids = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });
  subscribe(REPLACED_TOPIC, () => ids.clear());
  return ids;
});

/** Writes only when the session is another. A stateless connection gets no row. */
const ENTER = `
  INSERT INTO upstream_sessions AS s
  SELECT $1, id, $3, $4, NULL, true FROM connections
  WHERE workspace_id = $1 AND id = $2 AND exposure #>> '{rules,stateless}' IS DISTINCT FROM 'true'
    AND NOT EXISTS (SELECT FROM upstream_sessions WHERE workspace_id = $1 AND connection_id = $2 AND agent_id = $3 AND session_id = $4)
  ON CONFLICT (workspace_id, connection_id, agent_id) DO UPDATE
    SET session_id = $4, replaced_at = now(), agent_told = false WHERE s.session_id <> $4
  RETURNING replaced_at AS "replacedAt"`;

/** A successor that a reviewer or the gate made counts from when the agent itself asked. */
const READ_LOSS = `
  WITH RECURSIVE connection AS (
    SELECT exposure IS NOT NULL AS is_exposed FROM connections WHERE workspace_id = $1 AND id = $2),
  told AS (
    UPDATE upstream_sessions SET agent_told = true
    WHERE workspace_id = $1 AND connection_id = $2 AND agent_id = $3 AND NOT agent_told
      AND ($4::text IS NOT NULL OR (SELECT is_exposed FROM connection)) RETURNING 1),
  lineage AS (
    SELECT p.created_at, p.predecessor_id, p.edited_by
    FROM effects f JOIN executions e ON e.id = f.execution_id JOIN proposals p ON p.id = e.proposal_id
    WHERE f.workspace_id = $1 AND f.id = $4
    UNION ALL
    SELECT p.created_at, p.predecessor_id, p.edited_by FROM lineage l JOIN proposals p ON p.id = l.predecessor_id
    WHERE l.edited_by IS NOT NULL OR p.ended_cause IN ('resource_changed', 'policy_changed', 'operation_changed'))
  SELECT EXISTS (SELECT FROM told) AS "isNews", (SELECT is_exposed FROM connection) AS "isExposed", EXISTS (
    SELECT FROM upstream_sessions s WHERE s.workspace_id = $1 AND s.connection_id = $2 AND s.agent_id = $3
      AND s.replaced_at > (SELECT min(created_at) FROM lineage)) AS "sinceProposed"`;

/** Notes the session that a call is about to use. It is kept in the database so that a restart is noticed too. */
export function enterSession({ id, workspaceId }: Ref, { agentId, sessionId, effectId }: Entry): Promise<Loss> {
  return inPipeline(
    workspaceId,
    'none',
    (sql) =>
      Promise.all([
        sql<{ replacedAt: Date | null }>(ENTER, workspaceId, id, agentId, sessionId),
        sql<Loss>(READ_LOSS, workspaceId, id, agentId, effectId ?? null),
      ]),
    (tx, [[written], [loss]]) => {
      if (written?.replacedAt) tx.announce(REPLACED_TOPIC);
      return loss!;
    },
  );
}

/** For one send. `admit` says why the call may not go on, if so, and `remark` what to add to its outcome. */
export function sessionCheck(
  connection: Ref,
  { isRead, ...entry }: { agentId: string; effectId: string; isRead: boolean },
): { admit: (sessionId: string) => Promise<string | null>; remark: () => Promise<string> } {
  let isToBeTold = Promise.resolve(false);
  const admit = async (sessionId: string): Promise<string | null> => {
    const enter = (): Promise<Loss> => enterSession(connection, { ...entry, sessionId });
    if (isRead) {
      if (entered.has(sessionId)) return null;
      entered.set(sessionId, true);
      // A read runs whatever the answer, so it does not wait for it. `remark` meets any failure.
      isToBeTold = enter().then(({ isNews }) => isNews);
      isToBeTold.catch(() => entered.delete(sessionId));
      return null;
    }
    const { isNews, sinceProposed, isExposed } = await enter();
    // People approved it for the page or the state that is gone.
    if (isExposed && (isNews || sinceProposed)) return `${SESSION_LOST} So the tool was not called.`;
    isToBeTold = Promise.resolve(isNews || sinceProposed);
    return null;
  };
  return { admit, remark: async () => ((await isToBeTold) ? `. ${SESSION_LOST}` : '') };
}

/** For operations that are being proposed, and may yet be refused. `isNext`: if allowed, the call follows at once. */
export async function announceReads(operations: LoadedOperation[], agentId: string, isNext: boolean): Promise<void> {
  for (const { connection, definition } of operations) {
    if (connection?.kind !== 'mcp' || definition.impact !== 'read') continue;
    // The request is written in the next turn, and the server should have it before the gate sets to work.
    if (expectRead(sessionOwner(connection, agentId).key, isNext)) await yieldTurn();
  }
}

/** With no agent, the session is the admins', for listing tools. */
export function sessionOwner(connection: Ref, agentId: string | null): SessionOwner {
  return {
    key: `${connection.id} ${agentId}`,
    isAgent: agentId !== null,
    isAwaited: async () => agentId !== null && hasOpenWork(connection, agentId),
    mayRun: async (command) => (await commandsOpenTo({ id: connection.workspaceId })).includes(command),
  };
}

/** By slug for a workspace that may not exist yet. Call it outside any transaction. */
export function commandsOpenTo(workspace: { id: string } | { slug: string }): Promise<string[]> {
  return acrossWorkspaces('workspace look-up', async (db) => {
    const { slug } =
      'slug' in workspace ? workspace : await db.workspace.findUniqueOrThrow({ where: { id: workspace.id } });
    const other = await db.workspace.findFirst({ where: { slug: { not: slug } }, select: { id: true } });
    return commandNamesFor(slug, { isOnlyWorkspace: other === null });
  });
}

function hasOpenWork({ workspaceId, name }: Ref, agentId: string): Promise<boolean> {
  return inWorkspace(workspaceId, 'none', async (tx) => {
    const open = await tx.db.$queryRaw<unknown[]>`
      SELECT 1 AS one FROM (
        SELECT id FROM proposals WHERE agent_id = ${agentId} AND status IN ('pending', 'approved')
        UNION ALL SELECT proposal_id FROM executions WHERE due_at IS NOT NULL AND status IN ('queued', 'running')) open
      JOIN proposals p ON p.id = open.id AND p.agent_id = ${agentId}
      LEFT JOIN LATERAL jsonb_to_recordset(p.steps) AS step ("operationId" text, "operationVersion" int) ON true
      JOIN operation_versions v ON v.operation_id = coalesce(step."operationId", p.operation_id)
        AND v.version = coalesce(step."operationVersion", p.operation_version)
      WHERE v.definition ->> 'connection' = ${name}
      LIMIT 1`;
    return open.length > 0;
  });
}
