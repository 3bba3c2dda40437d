// Exposed servers' resources and prompts. Listing them takes the grant; reading one is a proposal like any other read.
import { ProtocolError, ProtocolErrorCode, UriTemplate } from '@modelcontextprotocol/server';
import { allowsSomewhere } from '@/lib/access/grants';
import { GateError } from '@/lib/base/errors';
import { type JsonObject, isJsonObject } from '@/lib/base/json';
import { GET_PROMPT, READ_RESOURCE, isProtocolRequest } from '@/lib/connectors/mcp/shapes';
import { type Catalogue, listCatalogue } from '@/lib/connectors/mcp/tools';
import { inWorkspace } from '@/lib/db/transaction';
import { type StoredConnection, openTarget } from '@/lib/operations/connections/connection';
import { SESSION_LOST } from '@/lib/operations/connections/upstream-sessions';
import { loadExposure } from '@/lib/operations/expose/set-exposure';
import { listOperations } from '@/lib/operations/load-operation';
import { MASK, maskFor, storable } from '@/lib/operations/secrets/mask';
import { whyPaused } from '@/lib/proposals/authority';
import { type Caller, propose } from '@/lib/proposals/intake/propose';
import { type Patience, withWaiter } from '@/lib/proposals/wait';
import { cancelLatest, mayBeCancelled } from './call-tool';
import type { Cancellable } from './cancelling';
import { follow } from './follow';
import { answerOf } from './pass-through';

type Source = { operation: string; connection: StoredConnection; prefix: string };

export async function listAll(agent: Caller, catalogue: Catalogue): Promise<JsonObject[]> {
  const sources = await sourcesOf(agent, catalogue === 'prompts' ? GET_PROMPT : READ_RESOURCE);
  return (await Promise.all(sources.map((source) => listFrom(agent, source, catalogue)))).flat();
}

export async function readResource(agent: Caller, uri: string, patience: Patience & Cancellable): Promise<JsonObject> {
  const scheme = (address: unknown): string => String(address).split(':')[0]!;
  const source = await pick(await sourcesOf(agent, READ_RESOURCE), async (one) => {
    const resources = await listFrom(agent, one, 'resources');
    if (resources.some((resource) => resource.uri === uri)) return 3;
    const templates = (await listFrom(agent, one, 'resourceTemplates')).map(({ uriTemplate }) => String(uriTemplate));
    if (templates.some((template) => new UriTemplate(template).match(uri))) return 2;
    // A tool may link to a resource that is in no list.
    return [...resources.map((resource) => resource.uri), ...templates].map(scheme).includes(scheme(uri)) ? 1 : 0;
  });
  if (!source) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such resource.');
  const result = await read(agent, source, { uri }, patience);
  // Base64 with a secret masked in it is no longer base64.
  if ((result.contents as JsonObject[]).some(({ blob }) => String(blob).includes(MASK))) {
    throw new GateError('forbidden', 'This resource holds a secret of its connection.');
  }
  return result;
}

export async function getPrompt(
  agent: Caller,
  { name, arguments: given }: { name: string; arguments?: Record<string, string> },
  patience: Patience & Cancellable,
): Promise<JsonObject> {
  const sources = (await sourcesOf(agent, GET_PROMPT)).filter(({ prefix }) => name.startsWith(prefix));
  const source = await pick(sources, async (one) =>
    Number((await listFrom(agent, one, 'prompts')).some((prompt) => prompt.name === name)),
  );
  if (!source) throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'There is no such prompt.');
  return read(agent, source, { name: name.slice(source.prefix.length), ...(given && { arguments: given }) }, patience);
}

function sourcesOf({ workspaceId, agentId }: Caller, request: string): Promise<Source[]> {
  return inWorkspace(workspaceId, 'none', async (tx) => {
    const agent = await tx.db.agent.findUniqueOrThrow({ where: { id: agentId } });
    const sources: Source[] = [];
    for (const { name, definition, connection } of await listOperations(tx)) {
      const isSource = definition.request?.tool === request && isProtocolRequest(definition.request);
      if (!isSource || !connection || !allowsSomewhere(agent.grants, definition.scope)) continue;
      const prefix = (await loadExposure(tx, connection.id))?.rules.prefix ?? '';
      sources.push({ operation: name, connection, prefix });
    }
    const paused = sources.length > 0 && whyPaused(tx.workspace, agent);
    if (paused) throw new GateError('paused', paused);
    return sources;
  });
}

/** A server that is down, or has no such list, must not hide the others'. */
async function listFrom(
  { agentId }: Caller,
  { connection, prefix }: Source,
  catalogue: Catalogue,
): Promise<JsonObject[]> {
  const target = await openTarget(connection, agentId);
  const entries = await listCatalogue(target, catalogue).catch(() => []);
  const masked = maskFor(target, null)(storable(entries));
  return catalogue === 'prompts' ? masked.map((prompt) => ({ ...prompt, name: prefix + String(prompt.name) })) : masked;
}

/** The only source, or else the one that scores highest above zero. */
async function pick(sources: Source[], score: (source: Source) => Promise<number>): Promise<Source | undefined> {
  if (sources.length <= 1) return sources[0];
  const scores = await Promise.all(sources.map(score));
  return sources[scores.indexOf(Math.max(1, ...scores))];
}

function read(
  agent: Caller,
  { operation }: Source,
  args: JsonObject,
  patience: Patience & Cancellable,
): Promise<JsonObject> {
  return withWaiter(agent, patience, async (wait) => {
    const { proposal } = await propose(agent, { operation, arguments: args, executeOnApproval: true });
    const followed = await follow(agent, proposal.id, wait);
    if (patience.isCancelled() && mayBeCancelled(followed)) await cancelLatest(agent, proposal.id);
    const { execution } = followed.proposal;
    if (execution?.status === 'succeeded' && isJsonObject(execution.result)) {
      if (!followed.sessionLost) return execution.result;
      // These results have no place for a remark.
      throw new GateError('cannot_resolve', `${SESSION_LOST} Ask again to read this in the new session.`);
    }
    const said = answerOf(followed).result.content.flatMap((block) => (block.type === 'text' ? block.text : []));
    const code = execution?.status === 'errored' ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
    throw new ProtocolError(code, said.join('\n'));
  });
}
