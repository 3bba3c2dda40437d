import type { Tx } from '@/lib/db/transaction';
import { categoryOf } from './categories';
import type { EventRow } from './chain';

/** What an event's proposal, if it has one, adds to it. */
export type ProposalFacts = { agentId: string | null; operation: string | null };

type SearchTerms = ProposalFacts & { category: string; byMember: string | null; aboutMember: string | null };

const text = (value: unknown): string | null => (typeof value === 'string' ? value : null);

/** What the audit pages find an event by. None of it is part of the chain. */
export function searchTermsOf({ type, actorKind, actorId, data, ...proposal }: EventRow & ProposalFacts): SearchTerms {
  const byMember = actorKind === 'member' ? actorId : null;
  return {
    category: categoryOf(type),
    byMember,
    aboutMember: data.memberId === byMember ? null : text(data.memberId),
    agentId: proposal.agentId ?? (actorKind === 'agent' ? actorId : text(data.agentId)),
    operation: proposal.operation ?? text(type.startsWith('operation.') ? data.name : data.operation),
  };
}

export async function noteMentions(tx: Tx, proposalIds: string[]): Promise<void> {
  if (proposalIds.length === 0) return;
  // The lock keeps retention from purging a body between this read and the commit, which would strand its mentions.
  await tx.db.$executeRaw`
    INSERT INTO resource_mentions
    SELECT workspace_id, sha256(convert_to(unnest(resource_ids), 'UTF8')), proposal_id
    FROM (SELECT * FROM proposal_bodies WHERE proposal_id = ANY(${proposalIds}) FOR KEY SHARE) AS bodies
    ON CONFLICT DO NOTHING`;
}
