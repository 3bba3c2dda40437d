import { expect, onTestFinished, test } from 'vitest';
import { serve } from '@/e2e/support/operation';
import { startToolServer } from '@/e2e/support/tool-server';
import { mcpConnector } from './connector';
import { closeSessions } from './sessions';
import { describeServer } from './tools';

function targetAt(url: string) {
  onTestFinished(closeSessions);
  const owner = { key: url, isAgent: true, isAwaited: async () => false };
  return { key: url, kind: 'mcp', url, headers: {}, password: null, timeoutMs: 60_000, owner };
}

test('lists the tools while the claim commits, and calls none unless it does', async () => {
  const { tool, connection, stop } = await startToolServer();
  onTestFinished(stop);
  const target = targetAt(connection.url);
  const [{ digest }] = (await describeServer(target)).tools;
  const send = (requireClaim) =>
    mcpConnector.send(
      target,
      { tool: 'closeTicket', arguments: { id: 'a' }, toolDigest: digest },
      { signal: new AbortController().signal, sendBy: Infinity, requireClaim },
    );

  expect(await send(() => Promise.reject(new Error('It did not commit')))).toMatchObject({ outcome: 'not_sent' });
  expect(tool.calls).toEqual([]);
  expect(await send(async () => {})).toMatchObject({ outcome: 'applied' });
});

test('follows no redirect', async () => {
  const { url, requests } = await serve((_request, response) => void response.writeHead(307, { location: '/b' }).end());
  await expect(describeServer(targetAt(`${url}/a`))).rejects.toThrow('answered 307');
  expect(requests).toHaveLength(1);
});
