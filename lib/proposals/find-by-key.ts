import type { AgentRef } from '@/lib/access/standing';
import { GateError } from '@/lib/base/errors';
import { inPipeline } from '@/lib/db/pipeline';
import type { FullProposal } from './public-form';
import { getProposal } from './read-proposals';

type Keyed = { id: string; executed: boolean };

const BY_KEY = `
  SELECT proposal_id AS id, EXISTS (SELECT FROM executions WHERE workspace_id = $1 AND proposal_id = k.proposal_id) AS executed
  FROM idempotency_keys k WHERE workspace_id = $1 AND agent_id = $2 AND key = $3`;

export function findByKey({ workspaceId, agentId }: AgentRef, key: string): Promise<Keyed | undefined> {
  return inPipeline(
    workspaceId,
    'none',
    (sql) => sql<Keyed>(BY_KEY, workspaceId, agentId, key),
    (_tx, [found]) => found,
  );
}

/** The proposal that an Idempotency-Key made. Unlike sending the request again, it can never make one. */
export async function getProposalByKey(agent: AgentRef, key: string): Promise<FullProposal> {
  const found = await findByKey(agent, key);
  if (!found) throw new GateError('not_found', 'This agent has made no proposal with that key.');
  return getProposal(agent, found.id);
}
