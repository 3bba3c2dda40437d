import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { impacts } from '@/lib/action/action';
import { limits } from '@/lib/base/limits';
import { execute } from '@/lib/proposals/execution/execute';
import { outcomeStatusSchema, reportOutcome } from '@/lib/proposals/execution/report-outcome';
import { cancel } from '@/lib/proposals/intake/cancel';
import { propose } from '@/lib/proposals/intake/propose';
import { argumentsSchema, proposalRequestSchema } from '@/lib/proposals/intake/request';
import { listOfferedOperations } from '@/lib/proposals/list-operations';
import { evidenceSchema, proposalSchema, shortProposalSchema } from '@/lib/proposals/public-form';
import { getProposal, listProposals } from '@/lib/proposals/read-proposals';
import { proposalStatuses } from '@/lib/proposals/status';
import { undoAsAgent } from '@/lib/proposals/undo/undo';
import { withWaiter } from '@/lib/proposals/wait';
import { agentOnly, agentSecurity, hangUp, json, jsonBody, newRoutes, problems, replyJson } from './routes';
import { strictBody } from './strict-body';

const reading = { tags: ['Agents'], security: agentSecurity, middleware: [agentOnly] };
const writing = { ...reading, middleware: [agentOnly, strictBody] };

const params = z.object({ id: z.string() });
const waitQuery = z.object({
  wait: z.coerce
    .number({ error: `Expected 0 to ${limits.waitSeconds} seconds` })
    .min(0)
    .max(limits.waitSeconds)
    .default(0)
    .describe("Seconds to hold the reply while the next step is someone else's"),
});

const offeredSchema = z
  .object({
    name: z.string(),
    title: z.string(),
    description: z.string(),
    impact: z.enum(impacts),
    input: z.record(z.string(), z.unknown()).describe('The JSON Schema of its arguments'),
    runByAgent: z.boolean(),
    requireTicket: z.boolean(),
    hasUndo: z.boolean(),
  })
  .meta({ id: 'Operation' });

const statusCodes = [
  'proposal_consumed',
  'proposal_expired',
  'proposal_rejected',
  'proposal_denied',
  'proposal_revoked',
] as const;

export const proposeProblems = problems(
  ...(['invalid_request', 'unauthenticated', 'forbidden', 'paused', 'unknown_operation', 'not_found'] as const),
  ...(['too_large', 'resource_changed', 'previously_rejected', 'possible_repeat', 'outcome_unknown'] as const),
  ...(['rate_limited', 'target_unavailable', 'invalid_arguments', 'condition_failed', 'nothing_to_do'] as const),
  ...(['cannot_resolve', 'idempotency_key_reused'] as const),
);

export const proposalRoutes = newRoutes();

proposalRoutes.openapi(
  createRoute({
    ...reading,
    method: 'get',
    path: '/api/v1/operations',
    operationId: 'listOperations',
    summary: 'List the operations that this agent may propose',
    responses: {
      200: json(z.object({ data: z.array(offeredSchema) }), 'The operations'),
      ...problems('unauthenticated'),
    },
  }),
  async (context) => context.json({ data: await listOfferedOperations(context.var.agent) }, 200),
);

proposalRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/proposals',
    operationId: 'propose',
    summary: 'Propose an action, or a plan of several',
    description:
      'A repeat is the same Idempotency-Key with the same body. With no key, it is the same runId, operation and arguments as a proposal that is open or was consumed in the last 10 minutes, unless that one had no effect. A read is then never a repeat.',
    request: {
      query: waitQuery,
      headers: z.object({
        'idempotency-key': z
          .string()
          .regex(/^(?!""$).{1,255}$/, 'Expected 1 to 255 characters')
          .optional(),
      }),
      body: jsonBody(proposalRequestSchema, 'What the agent wants done'),
    },
    responses: {
      200: json(proposalSchema, 'A repeat: the earlier proposal'),
      201: json(proposalSchema, 'The new proposal, even if it is denied'),
      ...proposeProblems,
    },
  }),
  (context) => {
    const { req } = context;
    const { agent } = context.var;
    const seconds = req.valid('query').wait;
    // The IETF draft quotes the key; most clients do not.
    const key = req.valid('header')['idempotency-key']?.replace(/^"(.+)"$/, '$1') ?? null;
    return withWaiter(agent, { seconds, signal: seconds > 0 ? hangUp(context) : undefined }, async (wait) => {
      const { proposal, repeat } = await propose(agent, req.valid('json'), key);
      const latest = seconds > 0 ? ((await wait(proposal.id)) ?? (await getProposal(agent, proposal.id))) : proposal;
      return repeat ? replyJson(context, latest, 200) : replyJson(context, latest, 201);
    });
  },
);

proposalRoutes.openapi(
  createRoute({
    ...reading,
    method: 'get',
    path: '/api/v1/proposals',
    operationId: 'listProposals',
    summary: "List this agent's proposals, newest first",
    request: {
      query: z.object({
        status: z.enum(proposalStatuses).optional(),
        runId: z.string().optional(),
        cursor: z
          .string()
          .regex(/^prp_\w+$/, 'Expected a nextCursor from an earlier page')
          .optional(),
        limit: z.coerce.number().int().min(1).max(1000).default(50),
      }),
    },
    responses: {
      200: json(z.object({ data: z.array(shortProposalSchema), nextCursor: z.string().nullable() }), 'One page'),
      ...problems('invalid_request', 'unauthenticated'),
    },
  }),
  async (context) => replyJson(context, await listProposals(context.var.agent, context.req.valid('query')), 200),
);

proposalRoutes.openapi(
  createRoute({
    ...reading,
    method: 'get',
    path: '/api/v1/proposals/{id}',
    operationId: 'getProposal',
    summary: 'Read a proposal, or wait for it',
    description:
      'A wait ends when an execution becomes unknown. One that begins on an unknown execution lasts until it is settled.',
    request: { params, query: waitQuery },
    responses: {
      200: json(proposalSchema, 'The proposal'),
      ...problems('invalid_request', 'unauthenticated', 'not_found', 'rate_limited'),
    },
  }),
  async (context) => {
    const { req } = context;
    const { agent } = context.var;
    const { id } = req.valid('param');
    const seconds = req.valid('query').wait;
    const waited = await withWaiter(agent, { seconds, signal: hangUp(context), throughUnknown: true }, (wait) =>
      wait(id),
    );
    return replyJson(context, waited ?? (await getProposal(agent, id)), 200);
  },
);

proposalRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/proposals/{id}/execute',
    operationId: 'execute',
    summary: 'Execute an approved proposal, once',
    description: 'With `wait`, it first waits for approval and the delay, and afterwards for the execution to end.',
    request: {
      params,
      query: waitQuery,
      body: jsonBody(
        z.strictObject({ actionHash: z.string(), arguments: argumentsSchema.optional() }),
        'What the agent believes it is executing. A difference revokes the proposal.',
      ),
    },
    responses: {
      202: json(proposalSchema, 'The proposal, now consumed'),
      ...problems(
        ...([
          'invalid_request',
          'unauthenticated',
          'paused',
          'not_found',
          'rate_limited',
          'target_unavailable',
        ] as const),
        ...([
          'proposal_pending',
          ...statusCodes,
          'too_early',
          'action_mismatch',
          'resource_changed',
          'outcome_unknown',
        ] as const),
      ),
    },
  }),
  (context) => {
    const { req } = context;
    const { agent } = context.var;
    const { id } = req.valid('param');
    const signal = hangUp(context);
    return withWaiter(agent, { seconds: req.valid('query').wait, signal }, async (wait) => {
      await wait(id);
      // An agent that has hung up would never see its permit, or learn that the approval was used.
      if (signal.aborted) return replyJson(context, await getProposal(agent, id), 202);
      const permit = await execute(agent, id, req.valid('json'));
      return replyJson(context, { ...((await wait(id)) ?? (await getProposal(agent, id))), ...permit }, 202);
    });
  },
);

proposalRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/proposals/{id}/cancel',
    operationId: 'cancel',
    summary: 'Take back a proposal that has not been executed',
    request: { params, body: jsonBody(z.strictObject({}), 'Empty') },
    responses: {
      200: json(proposalSchema, 'The proposal, now revoked'),
      ...problems('unauthenticated', 'not_found', ...statusCodes),
    },
  }),
  async (context) => context.json(await cancel(context.var.agent, context.req.valid('param').id), 200),
);

proposalRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/proposals/{id}/outcome',
    operationId: 'reportOutcome',
    summary: 'Report how an operation that the agent ran turned out',
    request: {
      params,
      body: jsonBody(
        z.strictObject({
          status: outcomeStatusSchema,
          result: z.unknown().optional(),
          evidence: evidenceSchema.nullish(),
        }),
        'The outcome. The same report may be sent again.',
      ),
    },
    responses: {
      200: json(proposalSchema, 'The proposal'),
      ...problems(
        'invalid_request',
        'unauthenticated',
        'not_found',
        'already_reported',
        'proposal_pending',
        'proposal_approved',
      ),
    },
  }),
  async ({ req, var: { agent }, json: reply }) =>
    reply(await reportOutcome(agent, req.valid('param').id, req.valid('json')), 200),
);

proposalRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/proposals/{id}/undo',
    operationId: 'undo',
    summary: 'Propose to take back what an execution did',
    description: 'It needs at least one approval. If a resource has changed since, `errors` gives each difference.',
    request: {
      params,
      query: waitQuery,
      body: jsonBody(
        z.strictObject(proposalRequestSchema.shape).pick({ reason: true, ticket: true, executeOnApproval: true }),
        'Why',
      ),
    },
    responses: {
      200: json(proposalSchema, 'An undo stands already: that one'),
      201: json(proposalSchema, 'The undoing proposal, even if it is denied'),
      ...problems(
        ...(['invalid_request', 'unauthenticated', 'forbidden', 'paused', 'not_found', 'rate_limited'] as const),
        ...(['cannot_undo', 'resource_changed', 'previously_rejected', 'outcome_unknown', 'conflict'] as const),
        ...(['invalid_arguments', 'condition_failed', 'cannot_resolve', 'target_unavailable'] as const),
      ),
    },
  }),
  (context) => {
    const { req } = context;
    const { agent } = context.var;
    return withWaiter(agent, { seconds: req.valid('query').wait, signal: hangUp(context) }, async (wait) => {
      const { undoId, repeat } = await undoAsAgent(agent, req.valid('param').id, req.valid('json'));
      const latest = (await wait(undoId)) ?? (await getProposal(agent, undoId));
      return repeat ? replyJson(context, latest, 200) : replyJson(context, latest, 201);
    });
  },
);
