import type { HttpBindings } from '@hono/node-server';
import OAuth2Server from '@node-oauth/oauth2-server';
import type { Context } from 'hono';
import { clientAddress } from '@/lib/base/client-address';
import { errorStatuses, isGateError } from '@/lib/base/errors';
import { settings } from '@/lib/base/settings';
import { gateAsClient } from '@/lib/connectors/mcp/sign-in';
import { resourceMetadata, serverMetadata } from '@/lib/workspace/clients/discovery';
import { registerClient } from '@/lib/workspace/clients/register-client';
import { exchangeToken, revokeToken } from '@/lib/workspace/clients/token-endpoint';
import { newRoutes } from './routes';
import { readWithinLimit, strictBody } from './strict-body';

/** The authorization server for MCP clients, less its consent page. RFCs define these, so OpenAPI leaves them out. */
export const oauthRoutes = newRoutes();

oauthRoutes.on('GET', ['/.well-known/oauth-protected-resource', '/.well-known/oauth-protected-resource/api/mcp'], () =>
  Response.json(resourceMetadata()),
);
oauthRoutes.get('/.well-known/oauth-authorization-server', () => Response.json(serverMetadata()));
// The other way round: how an upstream server may learn about the gate.
oauthRoutes.get('/api/oauth/client.json', () => Response.json(gateAsClient()));

oauthRoutes.post('/api/oauth/register', strictBody, async (context) =>
  context.json<object>(await registerClient(await context.req.json(), callerAddress(context)), 201),
);
oauthRoutes.post('/api/oauth/token', async (context) =>
  context.json<object>(await exchangeToken(context.req.raw, await readForm(context))),
);
oauthRoutes.post('/api/oauth/revoke', async (context) => {
  await revokeToken(context.req.raw, await readForm(context));
  return context.body(null, 200);
});

// Clients act on OAuth's own form of error, and would not understand a problem document.
oauthRoutes.onError((error) => {
  const headers = new Headers({ 'cache-control': 'no-store' });
  const refuse = (name: string, status: number): Response =>
    Response.json({ error: name, error_description: error.message }, { status, headers });
  if (error instanceof OAuth2Server.OAuthError) {
    if (error.code === 401) headers.set('www-authenticate', 'Basic realm="Countersign"');
    return refuse(error.name, error.code);
  }
  if (!isGateError(error)) throw error;
  const { retryAfterSeconds } = error.extras;
  if (retryAfterSeconds) headers.set('retry-after', String(retryAfterSeconds));
  return refuse(retryAfterSeconds ? 'temporarily_unavailable' : 'invalid_request', errorStatuses[error.code]);
});

async function readForm(context: Context): Promise<URLSearchParams> {
  return new URLSearchParams(new TextDecoder().decode(await readWithinLimit(context)));
}

function callerAddress({ env, req }: Context): string {
  const peer = (env as HttpBindings | undefined)?.incoming.socket.remoteAddress ?? '';
  return clientAddress(peer, req.header('x-forwarded-for') ?? '', settings().trustedProxies);
}
