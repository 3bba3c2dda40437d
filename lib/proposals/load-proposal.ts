import type { Action } from '@/lib/action/action';
import { decodeAction } from '@/lib/action/encode-action';
import { GateError } from '@/lib/base/errors';
import type { Prisma, ProposalBody } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';
import type { Decision } from '@/lib/policy/decision';

/** Everyone and everything whose present state bears on a proposal. It is read in one statement. */
export const withParties = {
  agent: { include: { owner: true } },
  operation: { select: { status: true, fingerprint: true } },
  approvals: { include: { member: true }, orderBy: { id: 'asc' } },
  execution: true,
} as const satisfies Prisma.ProposalInclude;

export type LoadedProposal = Omit<Prisma.ProposalGetPayload<{ include: typeof withParties }>, 'decision'> & {
  decision: Decision;
};

export const noSuchProposal = (): GateError => new GateError('not_found', 'There is no such proposal.');

/** With `agentId`, another agent's proposal is as absent as another workspace's. */
export async function loadProposal(tx: Tx, id: string, agentId?: string): Promise<LoadedProposal> {
  const proposal = await tx.db.proposal.findUnique({ where: { id }, include: withParties });
  if (!proposal || (agentId !== undefined && proposal.agentId !== agentId)) throw noSuchProposal();
  return proposal as LoadedProposal;
}

/** Every transition starts here. The read is its own statement, so it sees what the last holder of the lock wrote. */
export async function lockProposal(tx: Tx, id: string, agentId?: string): Promise<LoadedProposal> {
  const [locked] = await tx.db.$queryRaw<{ now: Date }[]>`
    SELECT date_trunc('milliseconds', clock_timestamp()) AS now
    FROM (SELECT FROM proposals WHERE id = ${id} FOR NO KEY UPDATE) AS locked`;
  if (!locked) throw noSuchProposal();
  tx.now = locked.now;
  return loadProposal(tx, id, agentId);
}

export type LoadedBody = Omit<ProposalBody, 'action'> & { action: Action };

/** The body with its action, rehashed. Null if the action is not the one that was hashed, or has been purged. */
export async function loadBody(
  tx: Tx,
  { id, actionHash }: { id: string; actionHash: string },
): Promise<LoadedBody | null> {
  const body = await tx.db.proposalBody.findUnique({ where: bodyKey(tx, id) });
  const action = body && decodeAction({ text: body.action, actionHash });
  return body && action && { ...body, action };
}

export function bodyKey(tx: Tx, proposalId: string): Prisma.ProposalBodyWhereUniqueInput {
  return { workspaceId_proposalId: { workspaceId: tx.workspace.id, proposalId } };
}
