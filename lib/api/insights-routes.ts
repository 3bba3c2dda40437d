import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { insightsQuerySchema, insightsSchema } from '@/lib/insights/insights';
import { readInsightsAsOperator } from '@/lib/insights/read-insights';
import { requireWorkspaceId } from '@/lib/workspace/find-workspace';
import { json, newRoutes, operatorOnly, operatorSecurity, problems } from './routes';

export const insightsRoutes = newRoutes();

insightsRoutes.openapi(
  createRoute({
    tags: ['Operator'],
    security: operatorSecurity,
    middleware: [operatorOnly],
    method: 'get',
    path: '/api/v1/operator/workspaces/{slug}/insights',
    operationId: 'getInsights',
    summary: "The figures on a workspace's Insights page",
    request: { params: z.object({ slug: z.string() }), query: insightsQuerySchema },
    responses: {
      200: json(insightsSchema, 'The figures'),
      ...problems('invalid_request', 'unauthenticated', 'not_found'),
    },
  }),
  async ({ req, json: reply }) =>
    reply(await readInsightsAsOperator(await requireWorkspaceId(req.valid('param').slug), req.valid('query')), 200),
);
