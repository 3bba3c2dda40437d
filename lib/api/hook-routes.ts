import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { outcomeStatusSchema } from '@/lib/proposals/execution/report-outcome';
import { askForTool } from '@/lib/proposals/hook/ask';
import { reportTool } from '@/lib/proposals/hook/report';
import { forms } from '@/lib/proposals/hook/tool-call';
import { objectSchema, useSchema } from '@/lib/proposals/hook/use';
import { proposalSchema } from '@/lib/proposals/public-form';
import { proposeProblems } from './proposal-routes';
import { agentOnly, agentSecurity, json, jsonBody, newRoutes, problems, replyJson } from './routes';
import { strictBody } from './strict-body';

const writing = { tags: ['Agents'], security: agentSecurity, middleware: [agentOnly, strictBody] };

const askedSchema = z.object({
  permitted: z
    .boolean()
    .describe('This request executed it, so the tool may run. Otherwise go on as with any proposal.'),
  form: z.enum(forms).describe("The tool's input is the arguments, or is beside their `_context`, or inside `input`"),
  proposal: proposalSchema,
});

/** The hook is a new process for each event, so each is one request, and the work is done here. */
export const hookRoutes = newRoutes();

hookRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/claude-code/ask',
    operationId: 'askForTool',
    summary: "For Claude Code's hook: propose a tool call, and execute it if it needs nobody",
    request: { body: jsonBody(useSchema.extend({ context: objectSchema }), 'The call, and where it is made') },
    responses: { 200: json(askedSchema, 'Its proposal'), ...proposeProblems },
  }),
  async (context) => replyJson(context, await askForTool(context.var.agent, context.req.valid('json')), 200),
);

hookRoutes.openapi(
  createRoute({
    ...writing,
    method: 'post',
    path: '/api/v1/claude-code/report',
    operationId: 'reportTool',
    summary: "For Claude Code's hook: report how a tool call ended",
    request: { body: jsonBody(useSchema.extend({ status: outcomeStatusSchema }), 'The call, as it ran') },
    responses: {
      200: json(z.object({ proposalId: z.string().nullable() }), 'Its proposal, if the gate permitted such a call'),
      ...problems('invalid_request', 'unauthenticated', 'too_large', 'already_reported'),
    },
  }),
  async (context) => {
    const { status, ...use } = context.req.valid('json');
    return context.json({ proposalId: await reportTool(context.var.agent, use, status) }, 200);
  },
);
