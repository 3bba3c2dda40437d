import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import { GateError } from '@/lib/base/errors';
import { settings } from '@/lib/base/settings';
import { version } from '@/lib/base/version';
import { adapterRoutes } from './adapter-routes';
import { evidenceRoutes } from './evidence-routes';
import { hookRoutes } from './hook-routes';
import { insightsRoutes } from './insights-routes';
import { type McpHandler, mcpRoutes } from './mcp-routes';
import { metricsRoutes } from './metrics-routes';
import { oauthRoutes } from './oauth-routes';
import { operatorRoutes } from './operator-routes';
import { problemResponse } from './problem';
import { proposalRoutes } from './proposal-routes';
import { publicRoutes } from './public-routes';
import { rehearsalRoutes } from './rehearsal-routes';
import { type ApiEnv, newRoutes } from './routes';

const routeGroups = [
  publicRoutes,
  proposalRoutes,
  metricsRoutes,
  adapterRoutes,
  hookRoutes,
  evidenceRoutes,
  insightsRoutes,
  operatorRoutes,
  oauthRoutes,
  rehearsalRoutes,
];

/** Whether a path is the API's. Everything else, sign-in included, is the console's. */
export function isApiPath(path: string): boolean {
  return /^\/(api\/(?!auth\/)|\.well-known\/)/.test(path);
}

/** Every route that a machine calls. */
export function createApi(serveMcp: McpHandler): OpenAPIHono<ApiEnv> {
  const api = newRoutes();
  api.use(async (context, next) => {
    if (context.req.url.includes('%00')) throw new GateError('invalid_request', 'An address may not hold NUL.');
    context.header('cache-control', 'no-store');
    await next();
  });
  for (const routes of [...routeGroups, mcpRoutes(serveMcp)]) api.route('/', routes);

  api.openAPIRegistry.registerComponent('securitySchemes', 'agentKey', { type: 'http', scheme: 'bearer' });
  api.openAPIRegistry.registerComponent('securitySchemes', 'operatorToken', { type: 'http', scheme: 'bearer' });
  api.doc31('/api/v1/openapi.json', () => ({
    openapi: '3.1.0',
    info: {
      title: 'Countersign',
      version,
      description: 'An agent proposes, people approve, and the action runs once.',
    },
    servers: [{ url: settings().url }],
  }));

  api.notFound(({ req }) =>
    problemResponse(
      new GateError('not_found', `No route answers ${req.method} at this path. See /api/v1/openapi.json.`),
    ),
  );
  api.onError((error, context) => {
    const requestId = (context.env as HttpBindings | undefined)?.outgoing.getHeader('x-request-id');
    return problemResponse(error, context.var.agent, requestId);
  });
  return api;
}
