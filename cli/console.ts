import { existsSync } from 'node:fs';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { isIPv6 } from 'node:net';
import path from 'node:path';
import { clientAddress } from '@/lib/base/client-address';
import { packageRoot } from '@/lib/base/package-root';
import { settings } from '@/lib/base/settings';

export type Console = {
  serve: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  close: () => Promise<void>;
};

/** The pages and server actions, served by Next inside this process. */
export async function openConsole(httpServer: Server): Promise<Console> {
  const dir = packageRoot();
  const dev = process.env.COUNTERSIGN_DEV === '1';
  if (!dev && !existsSync(path.join(dir, '.next', 'BUILD_ID')))
    throw new Error('The console is not built. Run npm run build.');
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: dev ? 'development' : 'production' });

  const { default: next } = await import('next');
  const { host, port, trustedProxies } = settings();
  // Next fetches the page that an action redirects to from itself. Behind TLS it would try https on this plain port.
  process.env.__NEXT_PRIVATE_ORIGIN = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const app = next({ dir, dev, hostname: host, port, httpServer, quiet: !dev });
  await app.prepare();
  const handle = app.getRequestHandler();
  return {
    serve: (request, response) => {
      // Set here so that a client cannot choose the address that its sign-in attempts are counted under.
      request.headers['x-countersign-address'] = clientAddress(
        request.socket.remoteAddress ?? '',
        String(request.headers['x-forwarded-for'] ?? ''),
        trustedProxies,
      );
      return handle(request, response);
    },
    close: () => app.close(),
  };
}
