import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { freePort } from '@/scripts/commands/free-port.js';

const FORM = `<!doctype html><title>Example ID</title>
  <form method="post"><label>Account <input name="account"></label><button>Continue</button></form>`;

/** A real OpenID provider on loopback. An account's name is its email, which is verified unless it starts "unverified". */
export async function startIdentityProvider(gateUrl: string) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const client = { client_id: 'countersign', client_secret: 'the client secret' };
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${gateUrl}/api/auth/callback/sso`] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['the cookie key'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: sub, email_verified: !sub.startsWith('unverified') }),
    }),
  });

  const serve = provider.callback();
  const server = createServer(async (request, response) => {
    if (!request.url!.startsWith('/interaction/')) return serve(request, response);
    if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('account');
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    /** The gate's settings for it. */
    env: {
      COUNTERSIGN_OIDC_ISSUER: issuer,
      COUNTERSIGN_OIDC_CLIENT_ID: client.client_id,
      COUNTERSIGN_OIDC_CLIENT_SECRET: client.client_secret,
      COUNTERSIGN_OIDC_NAME: 'Example ID',
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
