import { Client, type ClientOptions, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { limits } from '@/lib/base/limits';
import { type Target, TargetError } from '../connector';
import { until } from '../failure';
import { credentialHeaders } from '../http/encode';
import { allowedCommand } from './commands';
import { guardedFetch } from './fetch';
import { type ToolFinder, toolFinder } from './find-tool';
import { FAREWELL_MS } from './response';
import { withToken } from './with-token';

/** `isStateful`: a process, or a server that issued a session id. Either may remember earlier calls. */
export type Link = { client: Client; isStateful: boolean; finder?: ToolFinder; close: () => Promise<void> };

/** The gate's own error, for a stream that ended before its answer. */
export const BROKE_OFF = { code: -1_000_001, message: "The server's reply broke off, or was over 16 MiB" };

export function connect(target: Target): Promise<Link> {
  return target.command === undefined ? overHttp(target) : overStdio(target, target.command);
}

async function overHttp(target: Target): Promise<Link> {
  const url = Object.assign(new URL(target.url ?? ''), { username: '' });
  const finder = toolFinder(withToken(target, guardedFetch(url, target.timeoutMs)), target.timeoutMs);
  const transport = new StreamableHTTPClientTransport(url, {
    fetch: finder.fetch,
    requestInit: { headers: credentialHeaders(target) },
  });
  const client = newClient({ versionNegotiation: { mode: 'auto' } });
  const close = async (): Promise<void> => {
    const giveUp = setTimeout(() => void transport.close(), FAREWELL_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await transport.close();
  };
  // The SDK's time-out covers the probe and `initialize`, but not the notification that follows them.
  const overdue = AbortSignal.timeout(3 * target.timeoutMs);
  await until(overdue, client.connect(transport, { timeout: target.timeoutMs })).catch((error: unknown) => {
    void close();
    throw error;
  });
  tieRequestsToStreams(transport);
  return { client, isStateful: transport.sessionId !== undefined, finder, close };
}

/**
 * A request fails when its stream ends, where the SDK would wait out the time-out; it ignores a second answer. And a
 * stream is closed when its request ends, which in revision 2025-11-25 the SDK leaves to the server.
 */
function tieRequestsToStreams(transport: StreamableHTTPClientTransport): void {
  const [send, onmessage] = [transport.send.bind(transport), transport.onmessage];
  const streams = new Map<unknown, AbortController>();
  const closeSoon = (id: unknown): void => {
    const stream = streams.get(id);
    if (streams.delete(id)) setTimeout(() => stream!.abort(), FAREWELL_MS).unref();
  };
  transport.onmessage = (message) => {
    if (!('method' in message)) closeSoon(message.id);
    onmessage?.(message);
  };
  transport.send = (message, options) => {
    if (!('method' in message)) return send(message, options);
    if (message.method === 'notifications/cancelled') closeSoon(message.params?.requestId);
    if (!('id' in message)) return send(message, options);

    const { id } = message;
    const stream = new AbortController();
    streams.set(id, stream);
    options?.requestSignal?.addEventListener('abort', () => (streams.delete(id), stream.abort()));
    const onRequestStreamEnd = (): void => transport.onmessage?.({ jsonrpc: '2.0', id, error: BROKE_OFF });
    return send(message, { onRequestStreamEnd, ...options, requestSignal: stream.signal }).catch((error: unknown) => {
      streams.delete(id);
      throw error;
    });
  };
}

async function overStdio({ owner, timeoutMs }: Target, name: string): Promise<Link> {
  const allowed = allowedCommand(name);
  if (!allowed || !(await owner?.mayRun(name))) {
    throw new TargetError(`The operator has not allowed this workspace a command named "${name}"`);
  }
  const { command, args, env } = allowed;
  // The process gets PATH, HOME and the like from the transport, and none of the gate's own settings.
  const transport = new StdioClientTransport({
    command,
    args,
    env,
    stderr: 'ignore',
    maxBufferSize: limits.replyBytes,
  });
  const client = newClient({});
  const close = (): Promise<void> => transport.close().catch(() => {});
  await client.connect(transport, { timeout: timeoutMs }).catch((error: unknown) => {
    void close();
    throw error;
  });
  return { client, isStateful: true, close };
}

/** Fulfilling a request for input would call the tool a second time, and the SDK's log may quote the server. */
function newClient(options: ClientOptions): Client {
  return new Client(
    { name: 'countersign', version: '1' },
    { ...options, inputRequired: { autoFulfill: false }, logger: {} },
  );
}
