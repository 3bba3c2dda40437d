import type { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { type AuthenticatedAgent, authenticateAgent } from '@/lib/access/agents/authenticate-agent';
import { GateError } from '@/lib/base/errors';
import { settings } from '@/lib/base/settings';
import { authenticateToken } from '@/lib/workspace/clients/authenticate-token';
import { problemResponse } from './problem';
import { type ApiEnv, bearer, hangUp, newRoutes } from './routes';
import { strictBody } from './strict-body';

export type McpHandler = (
  agent: AuthenticatedAgent,
  request: Request,
  body: unknown,
  hungUp: AbortSignal,
) => Promise<Response>;

/** Against DNS rebinding: a browser always names the page that is calling, and other clients name none. */
const ownOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const origin = req.header('origin');
  if (origin !== undefined && origin !== settings().url) {
    throw new GateError('forbidden', 'A page from another origin may not call the MCP server.');
  }
  await next();
};

/** The challenge is how a client that has only the address finds the OAuth server. */
const keyOrToken: MiddlewareHandler<ApiEnv> = async (context, next) => {
  const given = bearer(context.req.header('authorization'));
  const agent = given && ((await authenticateToken(given)) ?? (await authenticateAgent(given)));
  if (agent) {
    context.set('agent', agent);
    return next();
  }
  const advice = "Sign in with OAuth, or send an active agent's key as Authorization: Bearer KEY.";
  const refusal = await problemResponse(new GateError('unauthenticated', advice));
  const metadata = `resource_metadata="${settings().url}/.well-known/oauth-protected-resource/api/mcp"`;
  refusal.headers.set('www-authenticate', `Bearer ${given ? 'error="invalid_token", ' : ''}${metadata}`);
  return refusal;
};

export function mcpRoutes(serveMcp: McpHandler): OpenAPIHono<ApiEnv> {
  const routes = newRoutes();
  routes.use('/api/mcp', ownOriginOnly, keyOrToken);
  routes.post('/api/mcp', strictBody, async ({ env, req, var: { agent } }) =>
    serveMcp(agent, req.raw, await req.json(), hangUp({ env, req })),
  );
  // With no sessions, there is no stream to open and nothing to end.
  routes.all('/api/mcp', (context) => context.body(null, 405, { allow: 'POST' }));
  return routes;
}
