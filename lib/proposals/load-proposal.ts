import type { Action } from '@/lib/action/action';
import { decodeAction } from '@/lib/action/encode-action';
import { GateError } from '@/lib/base/errors';
import { Prisma, type Proposal, type ProposalBody } from '@/lib/db/generated/client';
import { fromJson, select } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import { type LoadedOperation, loadOperation } from '@/lib/operations/load-operation';
import type { Decision } from '@/lib/policy/decision';

/** Everyone and everything whose present state bears on a proposal. */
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

type Json = Record<string, unknown>;

/** With `agentId`, another agent's proposal is as absent as another workspace's. */
export async function loadProposal(tx: Tx, id: string, agentId?: string): Promise<LoadedProposal> {
  const [found] = await select<
    Record<'proposal' | 'agent' | 'owner' | 'operation', Json> & { execution: Json | null; approvals: [Json, Json][] }
  >(tx)`
    SELECT to_json(p) AS proposal,
      (SELECT to_json(a) FROM agents a WHERE a.id = p.agent_id) AS agent,
      (SELECT to_json(m) FROM members m WHERE m.id = (SELECT owner_id FROM agents WHERE id = p.agent_id)) AS owner,
      (SELECT json_build_object('status', status, 'fingerprint', fingerprint) FROM operations WHERE id = p.operation_id) AS operation,
      (SELECT to_json(e) FROM executions e WHERE e.proposal_id = p.id) AS execution,
      ARRAY(SELECT json_build_array(a, (SELECT m FROM members m WHERE m.id = a.member_id))
        FROM approvals a WHERE a.proposal_id = p.id ORDER BY a.id) AS approvals
    FROM proposals p WHERE p.workspace_id = ${tx.workspace.id} AND p.id = ${id}`;
  if (!found || (agentId !== undefined && found.proposal.agent_id !== agentId)) throw noSuchProposal();
  return {
    ...proposalFromJson(found.proposal),
    agent: fromJson({ ...found.agent, owner: fromJson(found.owner) }),
    operation: fromJson(found.operation),
    execution: found.execution && fromJson(found.execution),
    approvals: found.approvals.map(([approval, member]) => fromJson({ ...approval, member: fromJson(member) })),
  } as LoadedProposal;
}

export function proposalFromJson(json: Json): Proposal {
  const proposal = fromJson<Proposal>(json);
  return { ...proposal, costAmount: proposal.costAmount === null ? null : new Prisma.Decimal(proposal.costAmount) };
}

/** Every transition starts here. The read is its own statement, so it sees what the last holder of the lock wrote. */
export async function lockProposal(tx: Tx, id: string, agentId?: string): Promise<LoadedProposal> {
  const [[locked], proposal] = await Promise.all([
    select<{ now: Date }>(tx)`
      SELECT date_trunc('milliseconds', clock_timestamp()) AS now
      FROM (SELECT FROM proposals WHERE workspace_id = ${tx.workspace.id} AND id = ${id} FOR NO KEY UPDATE) AS locked`,
    loadProposal(tx, id, agentId),
  ]);
  if (!locked) throw noSuchProposal();
  tx.now = locked.now;
  return proposal;
}

export type LoadedBody = Omit<ProposalBody, 'action' | 'resourceIds' | 'recipients' | 'result' | 'resultEvidence'> & {
  action: Action;
};

/** The body with its action, rehashed. Null if the action is not the one that was hashed, or has been purged. */
export async function loadBody(
  tx: Tx,
  { id, actionHash }: { id: string; actionHash: string },
): Promise<LoadedBody | null> {
  const [body] = await select<Omit<LoadedBody, 'action'> & { action: string }>(tx)`
    SELECT workspace_id AS "workspaceId", proposal_id AS "proposalId", action, summary_parts AS "summaryParts", reason,
      evidence, inputs, expected_versions AS "expectedVersions", context, encrypted_secrets AS "encryptedSecrets"
    FROM proposal_bodies WHERE workspace_id = ${tx.workspace.id} AND proposal_id = ${id}`;
  const action = body && decodeAction({ text: body.action, actionHash });
  return action ? { ...body, action } : null;
}

/** The version that it was proposed with, and the connection as it is now. */
export async function loadOperationOf(
  tx: Tx,
  { operationId, operationVersion }: LoadedProposal,
): Promise<LoadedOperation> {
  return (await loadOperation(tx, { id: operationId, version: operationVersion }))!;
}

export function bodyKey(tx: Tx, proposalId: string): Prisma.ProposalBodyWhereUniqueInput {
  return { workspaceId_proposalId: { workspaceId: tx.workspace.id, proposalId } };
}
