import type { AgentRef } from '@/lib/access/standing';
import { canonicalJson } from '@/lib/base/canonical';
import { isJsonObject } from '@/lib/base/json';
import { type Outcome, recordOutcome } from '../execution/report-outcome';
import { findByKey } from '../find-by-key';
import { getProposal, listProposals } from '../read-proposals';
import { type Use, keyOf } from './use';

const MOST_SEARCHED = 50;

/** Records how a tool call ended. Gives its proposal's id, or null if the gate permitted no such call. */
export async function reportTool(agent: AgentRef, use: Use, status: Outcome['status']): Promise<string | null> {
  const id = (await findPermitted(agent, use)) ?? (await findByInput(agent, use));
  if (id) await recordOutcome(agent, id, { status });
  return id;
}

async function findPermitted(agent: AgentRef, use: Use): Promise<string | null> {
  const first = await findByKey(agent, keyOf(use));
  if (!first || first.executed) return first?.id ?? null;
  let latest = await getProposal(agent, first.id);
  while (latest.ended?.successorId) {
    const successor = await getProposal(agent, latest.ended.successorId);
    // One that the agent made itself belongs to the call that made it.
    if (latest.ended.cause === 'superseded' && !successor.editedBy) return null;
    latest = successor;
  }
  return latest.execution && latest.id;
}

/** After an edit, a default or a user's answer, Claude reports other input than the key was made from. */
async function findByInput(agent: AgentRef, { runId, tool, input }: Use): Promise<string | null> {
  const { data } = await listProposals(agent, { runId, status: 'consumed', limit: MOST_SEARCHED });
  for (const { id, operation, execution } of data) {
    if (!['running', 'unknown'].includes(execution?.status ?? '')) continue;
    const { _context, ...approved } = (await getProposal(agent, id)).action?.arguments ?? {};
    const ran = operation === tool ? approved : approved.tool === tool && approved.input;
    const isAsApproved = ([name, value]: [string, unknown]): boolean =>
      name in input && canonicalJson(value) === canonicalJson(input[name]);
    if (isJsonObject(ran) && Object.entries(ran).every(isAsApproved)) return id;
  }
  return null;
}
