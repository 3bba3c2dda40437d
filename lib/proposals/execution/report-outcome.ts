import { z } from 'zod';
import type { AgentRef } from '@/lib/access/standing';
import type { Json } from '@/lib/base/json';
import { keyedDigest } from '@/lib/base/keys';
import type { Evidence, FullProposal } from '../public-form';
import { getProposal } from '../read-proposals';
import { recordingRefusals } from '../refusals';
import { submit } from '../store/submit';

export const outcomeStatusSchema = z
  .enum(['succeeded', 'failed', 'errored', 'started', 'unknown'])
  .describe(
    '`failed`: it certainly had no effect. `errored`: it ran and ended in an error. `started`: it goes on in the background.',
  );

export type Outcome = { status: z.output<typeof outcomeStatusSchema>; result?: unknown; evidence?: Evidence | null };

export async function reportOutcome(agent: AgentRef, proposalId: string, outcome: Outcome): Promise<FullProposal> {
  await recordOutcome(agent, proposalId, outcome);
  return getProposal(agent, proposalId);
}

export async function recordOutcome(agent: AgentRef, proposalId: string, outcome: Outcome): Promise<void> {
  const { workspaceId, agentId } = agent;
  const { status } = outcome;
  const said = { result: (outcome.result ?? null) as Json, evidence: (outcome.evidence ?? []) as Json };
  const marker = keyedDigest({ status, ...said });
  await recordingRefusals({ workspaceId, actor: { kind: 'agent', id: agentId }, what: 'report', proposalId }, () =>
    submit(workspaceId, { kind: 'report', proposalId, agentId, status, said, marker }),
  );
}
