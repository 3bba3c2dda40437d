import type { JobKind } from '@/lib/jobs/queue';

type ProposalJob = JobKind<{ proposalId: string }>;

export const executeApprovedJob: ProposalJob = { kind: 'proposal.execute' };
export const resolveSuccessorJob: ProposalJob = { kind: 'proposal.resolve-successor' };
export const advanceExecutionJob: ProposalJob = { kind: 'execution.advance' };
