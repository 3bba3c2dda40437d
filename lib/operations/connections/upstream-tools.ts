import { type Actor, recordEvent, theGate } from '@/lib/audit/record-event';
import { GateError } from '@/lib/base/errors';
import { type Target, TargetError } from '@/lib/connectors/connector';
import { type Extras, type ToolTerms, type UpstreamTool, describeServer } from '@/lib/connectors/mcp/tools';
import { Prisma } from '@/lib/db/generated/client';
import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { callsOf } from '../definition/check-definition';
import { type StoredConnection, openTarget } from './connection';
import type { OperationDefinition } from '../definition/definition';
import { maskFor, storable } from '../secrets/mask';
import { reviseConnection } from './save-connections';
import { SESSION_LOST, enterSession } from './upstream-sessions';

export type ReviewedTool = UpstreamTool & {
  /** `new` until an operation uses it. A `changed` one is refused. */
  status: 'new' | 'accepted' | 'changed';
  accepted: ToolTerms | null;
  /** Whether an admin has accepted it for `expose`, though perhaps before it changed. */
  exposable: boolean;
};

export type Offered = { tools: UpstreamTool[]; extras: Extras };

/** What the server offers now, masked. Call it outside any transaction. */
export async function askServer(target: Target, only?: string[]): Promise<Offered & { sessionId: string | null }> {
  const live = await describeServer(target, only).catch((error: unknown) => {
    if (!(error instanceof TargetError)) throw error;
    throw new GateError('target_unavailable', `The tools could not be listed. ${error.message}. Try again later.`);
  });
  const mask = maskFor(target, null);
  return { ...live, tools: live.tools.map((tool) => ({ ...mask(storable(tool)), digest: tool.digest })) };
}

export async function compareTools(tx: Tx, connectionId: string, live: UpstreamTool[]): Promise<ReviewedTool[]> {
  const name = { in: live.map(({ terms }) => terms.name) };
  const rows = await tx.db.acceptedTool.findMany({ where: { connectionId, name } });
  const accepted = new Map(rows.map((row) => [row.name, row]));
  return live.map((tool) => {
    const known = accepted.get(tool.terms.name);
    const status = !known ? 'new' : known.digest === tool.digest ? 'accepted' : 'changed';
    const terms = (known?.terms as ToolTerms | undefined) ?? null;
    return { ...tool, status, accepted: terms, exposable: Boolean(known?.listing) };
  });
}

/** The server's tools as they are now, beside what was accepted. Call it outside any transaction. */
export async function reviewServer(connection: StoredConnection): Promise<{ tools: ReviewedTool[]; extras: Extras }> {
  if (connection.kind !== 'mcp')
    throw new GateError('invalid_request', `"${connection.name}" is not an MCP connection.`);
  const { tools, extras } = await askServer(await openTarget(connection));
  return {
    extras,
    tools: await inWorkspace(connection.workspaceId, 'none', (tx) => compareTools(tx, connection.id, tools)),
  };
}

/**
 * Refuses unless every tool that the operation uses is as it was accepted, and returns their digests by name. An agent
 * that is listening also learns here that its session was lost, before anyone reviews a call that counts on it.
 */
export async function requireAcceptedTools(
  definition: OperationDefinition,
  connection: StoredConnection,
  { agentId, agentIsListening }: { agentId: string; agentIsListening: boolean },
): Promise<Map<string, string>> {
  const names = callsOf(definition).map(({ call }) => (call as { tool: string }).tool);
  const { tools: live, sessionId } = await askServer(await openTarget(connection, agentId), names);
  const offered = await inWorkspace(connection.workspaceId, 'none', (tx) => compareTools(tx, connection.id, live));
  const tools = names.map((name) => {
    const tool = offered.find(({ terms }) => terms.name === name);
    if (tool && tool.status !== 'changed') return tool;
    const cause = tool ? 'has changed. An admin must accept the change' : 'is no longer offered. Tell an admin';
    const detail = `The tool "${name}" of the connection "${connection.name}" ${cause}.`;
    throw new GateError('cannot_resolve', detail, { mayBeLogged: true });
  });
  const unseen = tools.filter(({ status }) => status === 'new');
  if (unseen.length > 0)
    await inWorkspace(connection.workspaceId, 'none', (tx) => noteTools(tx, connection, unseen, theGate));
  if (sessionId && agentIsListening && (await enterSession(connection, { agentId, sessionId })).isNews) {
    const advice = 'Nothing was proposed. Set up again whatever this call needs, then send it again.';
    throw new GateError('cannot_resolve', `${SESSION_LOST} ${advice}`);
  }
  return new Map(tools.map(({ terms, digest }) => [terms.name, digest]));
}

/** Records tools that are seen for the first time. It never replaces what was accepted. */
export async function noteTools(
  tx: Tx,
  connection: StoredConnection,
  tools: UpstreamTool[],
  actor: Actor,
): Promise<void> {
  for (const { terms, digest } of tools) {
    const key = { connectionId: connection.id, name: terms.name };
    const data = { workspaceId: tx.workspace.id, ...key, digest, terms, acceptedAt: tx.now };
    const { count } = await tx.db.acceptedTool.createMany({ data, skipDuplicates: true });
    if (count > 0) recordEvent(tx, { type: 'tool.noted', actor, data: { ...key, digest } });
  }
}

/**
 * Accepts those of these tools that have changed. Needs the exclusive authority lock, then syncExposed and
 * revokeAffected: the connection gets a new revision, so nothing that was approved for an old tool runs on the new.
 */
export async function acceptTools(
  tx: Tx,
  connection: StoredConnection,
  tools: UpstreamTool[],
  actor: Actor,
): Promise<void> {
  let changed = false;
  for (const { terms, digest, listing } of tools) {
    const key = { connectionId: connection.id, name: terms.name };
    const { count } = await tx.db.acceptedTool.updateMany({
      where: { ...key, digest: { not: digest } },
      data: { digest, terms, acceptedAt: tx.now },
    });
    if (count === 0) continue;
    changed = true;
    await tx.db.acceptedTool.updateMany({ where: { ...key, listing: { not: Prisma.DbNull } }, data: { listing } });
    recordEvent(tx, { type: 'tool.accepted', actor, data: { ...key, digest } });
  }
  if (changed) await reviseConnection(tx, connection.id);
}
