import type { Action } from '@/lib/action/action';
import { decodeAction } from '@/lib/action/encode-action';
import { planFingerprint } from '@/lib/action/plan';
import type { JsonObject } from '@/lib/base/json';
import { decrypt } from '@/lib/base/keys';
import { limits } from '@/lib/base/limits';
import type { Approval } from '@/lib/db/generated/client';
import type { Sql } from '@/lib/db/sql-tx';
import type { Body, EffectState, ProposalRow, ProposalState } from '../transitions/state';
import { RECEIPT_OMITTED, fromJson } from './columns';
import type { Wanted } from './wanted';

/** A proposal without the agent, members and operation that it refers to. */
export type LockedProposal = Omit<ProposalState, 'agent' | 'asker' | 'resolvedWith' | 'approvals'> & {
  approvals: Approval[];
};

export type Locked = { now: Date; proposals: LockedProposal[] };

type Found = Pick<ProposalState, 'operation'> & {
  stepOperations: ProposalState['operation'][] | null;
  proposal: object;
  execution: object | null;
  approvals: object[] | null;
  effects: { effect: object; attempts: object[] | null; checks: object[] | null; omitted: boolean | null }[] | null;
  action: string | null;
  body: object | null;
};

const LOCK_AGENTS = `SELECT count(pg_advisory_xact_lock(hashtextextended('budget ' || id, 0)))::int FROM unnest($1::text[]) AS id`;

const LOCK_PROPOSALS = `SELECT date_trunc('milliseconds', clock_timestamp()) AS now FROM (SELECT count(*) FROM (
  SELECT FROM proposals WHERE workspace_id = $1 AND id = ANY($2::text[]) ORDER BY id FOR NO KEY UPDATE) AS locked) AS counted`;

// $3: those whose body is wanted. $4: those that need only their next effects, and those in $5.
const READ_PROPOSALS = `
  SELECT to_json(p) AS proposal, to_json(e) AS execution, b.action,
    (SELECT json_build_object('status', status, 'fingerprint', fingerprint) FROM operations WHERE id = p.operation_id) AS operation,
    CASE WHEN p.steps IS NOT NULL THEN (SELECT json_agg((SELECT json_build_object('status', status, 'fingerprint', fingerprint)
        FROM operations WHERE id = step ->> 'operationId') ORDER BY position)
      FROM jsonb_array_elements(p.steps) WITH ORDINALITY AS s (step, position)) END AS "stepOperations",
    (SELECT json_agg(a ORDER BY a.id) FROM approvals a WHERE a.proposal_id = p.id) AS approvals,
    json_build_object('summary_parts', b.summary_parts, 'reason', b.reason, 'evidence', b.evidence, 'inputs', b.inputs,
      'expected_versions', b.expected_versions, 'context', b.context, 'encrypted_secrets', b.encrypted_secrets) AS body,
    (SELECT json_agg(json_build_object(
        'effect', json_build_object('id', id, 'workspace_id', workspace_id, 'execution_id', execution_id, 'position', position,
          'status', status, 'settlement', settlement, 'result', CASE WHEN NOT omitted THEN result END,
          'receipt', CASE WHEN NOT receipt_omitted THEN receipt END, 'receipt_omitted', receipt_omitted),
        'omitted', omitted,
        'attempts', (SELECT json_agg(json_build_object('workspace_id', workspace_id, 'effect_id', effect_id, 'number', number,
            'started_at', started_at, 'send_by', send_by, 'deadline', deadline, 'finished_at', finished_at, 'outcome', outcome,
            'detail', detail, 'rate_limited', rate_limited, 'retry_at', retry_at, 'marker', marker,
            'reply', CASE WHEN outcome <> 'applied' THEN reply END) ORDER BY number) FROM attempts WHERE effect_id = f.id),
        'checks', (SELECT json_agg(json_build_object('verdict', verdict, 'checked_at', checked_at) ORDER BY id)
          FROM checks WHERE effect_id = f.id)) ORDER BY position)
      FROM (SELECT *, sum(octet_length(result)) OVER () > ${limits.replyBytes} AS omitted, ${RECEIPT_OMITTED} FROM (
        SELECT * FROM effects WHERE execution_id = e.id AND p.id <> ALL($4::text[])
        UNION ALL (SELECT * FROM effects WHERE execution_id = e.id AND p.id = ANY($4::text[])
          AND status IN ('queued', 'running', 'unknown') AND id <> ALL($5::text[]) ORDER BY position LIMIT 3)
        UNION ALL SELECT * FROM effects WHERE id = ANY($5::text[]) AND execution_id || '' = e.id AND p.id = ANY($4::text[])) f) f
    ) AS effects
  FROM proposals p
  LEFT JOIN LATERAL (SELECT * FROM executions WHERE workspace_id = $1 AND proposal_id = p.id LIMIT 1) e ON true
  LEFT JOIN LATERAL (SELECT * FROM proposal_bodies
    WHERE workspace_id = $1 AND proposal_id = p.id AND p.id = ANY($3::text[]) LIMIT 1) b ON true
  WHERE p.workspace_id = $1 AND p.id = ANY($2::text[])`;

export const lockOnly = (sql: Sql, workspaceId: string, ids: string[]): Promise<{ now: Date }[]> =>
  sql(LOCK_PROPOSALS, workspaceId, ids);

/** Locks the agents that may propose, then the proposals. The read is a later statement, so it sees what the last holder wrote. */
export async function lockProposals(sql: Sql, workspaceId: string, wanted: Wanted): Promise<Locked> {
  const { proposers, proposalIds, knownBodies, partialIds, effectIds } = wanted;
  const bodyIds = proposalIds.filter((id) => wanted.needsBodies && !knownBodies.has(id));
  const [, [locked], found] = await Promise.all([
    proposers.length > 0 && sql(LOCK_AGENTS, proposers),
    lockOnly(sql, workspaceId, proposalIds),
    proposalIds.length > 0 ? sql<Found>(READ_PROPOSALS, workspaceId, proposalIds, bodyIds, partialIds, effectIds) : [],
  ]);
  return { now: locked!.now, proposals: await Promise.all(found.map((one) => toProposal(one, wanted))) };
}

async function toProposal(found: Found, { knownBodies, partialIds }: Wanted): Promise<LockedProposal> {
  const row = fromJson<ProposalRow>(found.proposal);
  const action = found.action === null ? null : decodeAction({ text: found.action, actionHash: row.actionHash });
  const effects = found.effects ?? [];
  return Object.assign(row, {
    operation: found.stepOperations ? asOne(found.stepOperations) : found.operation,
    approvals: (found.approvals ?? []).map(fromJson<Approval>),
    body: knownBodies.get(row.id) ?? (action && (await toBody(found.body, action, row.id))),
    bodyPatch: { proposalId: row.id },
    execution: found.execution && fromJson<ProposalState['execution']>(found.execution),
    effects: effects.map(({ effect, attempts, checks }) =>
      fromJson<EffectState>({
        ...effect,
        attempts: attempts?.map(fromJson) ?? [],
        checks: checks?.map(fromJson) ?? [],
      }),
    ),
    hasAllEffects: !partialIds.includes(row.id),
    resultsOmitted: effects.some(({ omitted }) => omitted),
  });
}

function asOne(operations: ProposalState['operation'][]): ProposalState['operation'] {
  const status = operations.find((operation) => operation.status !== 'active')?.status ?? 'active';
  return { status, fingerprint: planFingerprint(operations.map(({ fingerprint }) => fingerprint)) };
}

async function toBody(json: unknown, action: Action, proposalId: string): Promise<Body> {
  const { encryptedSecrets, ...body } = fromJson<Body & { encryptedSecrets: string | null }>(json);
  return {
    ...body,
    action,
    secrets: encryptedSecrets ? await decrypt<JsonObject>(encryptedSecrets, proposalId) : null,
  };
}
