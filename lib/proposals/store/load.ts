import type { Agent, Member } from '@/lib/db/generated/client';
import type { Reader, SqlTx } from '@/lib/db/sql-tx';
import { type LoadedOperation, loadOperation } from '@/lib/operations/load-operation';
import { loadPolicy } from '@/lib/policy/versions';
import { isOpen } from '../status';
import { candidateKeys } from '../transitions/last-writes';
import type { AgentState, Ahead, ProposalState, State } from '../transitions/state';
import { fromJson } from './columns';
import { loadBacklog, loadKeys, loadOpenCounts, loadPrecedents } from './load-intake';
import { loadUsage } from './load-usage';
import { type Locked, type LockedProposal, lockProposals } from './lock-proposals';
import type { Version, Wanted } from './wanted';

const PARTIES = `
  WITH held AS (SELECT agent_id, asked_by FROM proposals WHERE workspace_id = $1 AND id = ANY($5::text[])),
  agent AS (SELECT * FROM agents WHERE workspace_id = $1 AND id = ANY($2::text[] || ARRAY(SELECT agent_id FROM held)))
  SELECT (SELECT json_agg(agent) FROM agent) AS agents, (SELECT json_agg(m) FROM (
    SELECT * FROM members WHERE workspace_id = $1 AND id = ANY($3::text[] || ARRAY(
      SELECT owner_id FROM agent UNION ALL SELECT asked_by FROM held
      UNION ALL SELECT member_id FROM approvals WHERE proposal_id = ANY($5::text[])))
    UNION ALL SELECT * FROM members WHERE $4::boolean AND workspace_id = $1 AND active) m) AS members`;

const LAST_WRITES = `
  SELECT workspace_id AS "workspaceId", key, proposal_id AS "proposalId",
    coalesce((SELECT settled_at IS NULL FROM executions WHERE workspace_id = $1 AND proposal_id = w.proposal_id), false) AS unsettled
  FROM last_writes w WHERE workspace_id = $1 AND key = ANY($2::text[])`;

const AHEAD = `
  SELECT id, status, execute_on_approval AS "executeOnApproval", run_by_agent AS "runByAgent", not_before AS "notBefore",
    expires_at AS "expiresAt",
    (SELECT json_build_object('status', status) FROM executions WHERE workspace_id = $1 AND proposal_id = p.id) AS execution
  FROM proposals p WHERE workspace_id = $1 AND id = ANY($2::text[])`;

type Named = Locked & { parties: Pick<State, 'agents' | 'members'>; versions: Map<string, LoadedOperation> };

/** Locks and reads, in one round trip, what the commands name. For a call's result, that is usually all there is. */
export async function loadNamed(tx: Reader, wanted: Wanted): Promise<Named> {
  const [locked, parties, versions] = await Promise.all([
    lockProposals(tx.sql, tx.workspace.id, wanted),
    loadParties(tx, wanted),
    loadVersions(tx, wanted.calledVersions),
  ]);
  return { ...locked, parties, versions };
}

/** Loads, in one more, all else that the commands and their proposals refer to. Authority is never cached. */
export async function loadState(tx: SqlTx, wanted: Wanted, named: Named): Promise<State> {
  const { now, proposals, parties } = named;
  tx.now = now;
  const policy = await loadPolicy(tx);
  const open = proposals.filter((proposal) => isOpen(proposal, now));
  const steps = proposals.flatMap((proposal): Version[] => proposal.steps ?? [proposal]);
  const [operations, versions, lastWrites, precedents, keys, openByAgent, usage, paces, ahead] = await Promise.all([
    Promise.all(wanted.operationNames.map((name) => loadOperation(tx, { name }))),
    loadVersions(tx, steps, named.versions),
    loadLastWrites(tx, wanted, open),
    loadPrecedents(tx, wanted.twins, open),
    loadKeys(tx, wanted.proposes),
    loadOpenCounts(tx, wanted),
    loadUsage(tx, policy, wanted, proposals),
    loadBacklog(tx, wanted),
    loadAhead(tx, open),
  ]);
  const complete = (proposal: LockedProposal): ProposalState =>
    Object.assign(proposal, {
      agent: parties.agents.get(proposal.agentId)!,
      asker: proposal.askedBy ? parties.members.get(proposal.askedBy)! : null,
      resolvedWith:
        proposal.steps?.map((step) => versions.get(versionName(step))!) ?? versions.get(versionName(proposal))!,
      approvals: proposal.approvals.map((approval) => ({
        ...approval,
        member: parties.members.get(approval.memberId)!,
      })),
    });
  return {
    workspace: tx.workspace,
    now,
    policy,
    ...parties,
    operations: new Map(operations.flatMap((operation) => (operation ? [[operation.name, operation]] : []))),
    proposals: new Map(proposals.map((proposal) => [proposal.id, complete(proposal)])),
    precedents,
    ahead,
    keys,
    lastWrites,
    openByAgent,
    usage,
    ...paces,
    freeSlots: null,
    changes: [],
    events: [],
    next: [],
  };
}

async function loadParties(tx: Reader, wanted: Wanted): Promise<Named['parties']> {
  const [found] = await tx.sql<{ agents: object[] | null; members: object[] | null }>(
    PARTIES,
    tx.workspace.id,
    wanted.proposers,
    wanted.memberIds,
    // A new proposal is denied if too few could approve it.
    wanted.candidates.length + wanted.reconsideredIds.length > 0,
    wanted.proposalIds,
  );
  const members = new Map((found!.members ?? []).map(fromJson<Member>).map((member) => [member.id, member]));
  const withOwner = (agent: Agent): [string, AgentState] => [
    agent.id,
    { ...agent, owner: members.get(agent.ownerId)! },
  ];
  return { members, agents: new Map((found!.agents ?? []).map(fromJson<Agent>).map(withOwner)) };
}

const versionName = ({ operationId, operationVersion }: Version): string => `${operationId} ${operationVersion}`;

async function loadVersions(tx: Reader, wanted: Version[], known?: Named['versions']): Promise<Named['versions']> {
  const examples = [...new Map(wanted.map((step) => [versionName(step), step]))];
  const loads = examples.map(async ([name, { operationId: id, operationVersion: version }]) => {
    return [name, known?.get(name) ?? (await loadOperation(tx, { id, version }))!] as const;
  });
  return new Map(await Promise.all(loads));
}

async function loadLastWrites(tx: SqlTx, { proposes }: Wanted, open: LockedProposal[]): Promise<State['lastWrites']> {
  const keys = [
    ...open.flatMap(({ body, argumentsHash }) => (body ? candidateKeys(body.action, argumentsHash) : [])),
    ...proposes.flatMap(({ candidate, intent }) =>
      candidate && intent.executeOnApproval ? candidateKeys(candidate.action, candidate.argumentsHash) : [],
    ),
  ];
  type Row = NonNullable<ReturnType<State['lastWrites']['get']>>;
  const rows = keys.length > 0 ? await tx.sql<Row>(LAST_WRITES, tx.workspace.id, keys) : [];
  return new Map(rows.map((row) => [row.key, row]));
}

async function loadAhead(tx: SqlTx, open: LockedProposal[]): Promise<State['ahead']> {
  const ids = [...new Set(open.flatMap(({ runsAfter }) => runsAfter))];
  const rows = ids.length > 0 ? await tx.sql<Ahead>(AHEAD, tx.workspace.id, ids) : [];
  return new Map(rows.map((row) => [row.id, row]));
}
