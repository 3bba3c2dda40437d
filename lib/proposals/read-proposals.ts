import type { AgentRef } from '@/lib/access/standing';
import { decodeAction } from '@/lib/action/encode-action';
import { settings } from '@/lib/base/settings';
import type { Prisma } from '@/lib/db/generated/client';
import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { noSuchProposal } from './load-proposal';
import { type Vantage, presentFull, presentShort } from './present';
import type { FullProposal, ShortProposal } from './public-form';
import { type ProposalStatus, openStatuses } from './status';

const shortParts = {
  approvals: { orderBy: { id: 'asc' } },
  execution: true,
  body: { select: { reason: true, result: true } },
} as const satisfies Prisma.ProposalInclude;

const fullParts = {
  approvals: shortParts.approvals,
  execution: {
    include: {
      effects: {
        omit: { result: true },
        orderBy: { position: 'asc' },
        include: { attempts: { omit: { reply: true }, orderBy: { number: 'asc' } } },
      },
    },
  },
  body: { select: { reason: true, result: true, action: true, evidence: true, inputs: true } },
} as const satisfies Prisma.ProposalInclude;

const vantage = (tx: Tx): Vantage => ({ url: settings().url, slug: tx.workspace.slug, now: tx.now });

function ownedBy<Row extends { agentId: string }>(row: Row | null, agentId: string | undefined): Row {
  if (!row || (agentId !== undefined && row.agentId !== agentId)) throw noSuchProposal();
  return row;
}

export async function readShort(tx: Tx, id: string, agentId?: string): Promise<ShortProposal> {
  const row = await tx.db.proposal.findUnique({ where: { id }, include: shortParts });
  return presentShort(ownedBy(row, agentId), vantage(tx));
}

export async function readFull(tx: Tx, id: string, agentId?: string): Promise<FullProposal> {
  const row = ownedBy(await tx.db.proposal.findUnique({ where: { id }, include: fullParts }), agentId);
  return presentFull(row, row.body && decodeAction({ text: row.body.action, actionHash: row.actionHash }), vantage(tx));
}

export function getProposal({ workspaceId, agentId }: AgentRef, id: string): Promise<FullProposal> {
  return inWorkspace(workspaceId, 'none', (tx) => readFull(tx, id, agentId));
}

export function getShortProposal({ workspaceId, agentId }: AgentRef, id: string): Promise<ShortProposal> {
  return inWorkspace(workspaceId, 'none', (tx) => readShort(tx, id, agentId));
}

export type ProposalQuery = { status?: ProposalStatus; runId?: string; cursor?: string; limit: number };
export type ProposalPage = { data: ShortProposal[]; nextCursor: string | null };

/** An agent's own proposals, newest first. */
export function listProposals({ workspaceId, agentId }: AgentRef, query: ProposalQuery): Promise<ProposalPage> {
  const { status, runId, cursor, limit } = query;
  return inWorkspace(workspaceId, 'none', async (tx) => {
    const rows = await tx.db.proposal.findMany({
      where: {
        agentId,
        ...(status && whereStatus(status, tx.now)),
        ...(runId !== undefined && { runId }),
        ...(cursor && { id: { lt: cursor } }),
      },
      include: shortParts,
      orderBy: { id: 'desc' },
      take: limit + 1,
    });
    const data = rows.slice(0, limit).map((row) => presentShort(row, vantage(tx)));
    return { data, nextCursor: rows.length > limit ? data.at(-1)!.id : null };
  });
}

/** The filter that agrees with `statusAt`. */
export function whereStatus(status: ProposalStatus, now: Date): Prisma.ProposalWhereInput {
  if (status === 'expired') return { OR: [{ status }, { status: { in: openStatuses }, expiresAt: { lte: now } }] };
  return openStatuses.includes(status) ? { status, expiresAt: { gt: now } } : { status };
}

export function whereOpen(now: Date): Prisma.ProposalWhereInput {
  return { status: { in: openStatuses }, expiresAt: { gt: now } };
}
