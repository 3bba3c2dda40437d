import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Json } from '@/lib/base/json';
import { parseJson } from '@/lib/expressions/values';
import { checkedHost } from '../address';
import type { WireRequest } from './encode';

export type HttpReply = { status: number; headers: Record<string, string>; body: Json };

const pooling = { keepAlive: true, timeout: 4000 };
const pools = { http: new http.Agent(pooling), https: new https.Agent(pooling) };

/** Starts connecting. Nothing is written until `finish`, and a redirect is never followed. */
export function open({ method, url, headers }: WireRequest, signal: AbortSignal, pooled: boolean): ClientRequest {
  const secure = url.protocol === 'https:';
  const agent = pooled && (secure ? pools.https : pools.http);
  const path = url.pathname + url.search;
  const request = (secure ? https : http).request({
    ...checkedHost(url),
    port: url.port,
    path,
    method,
    headers,
    agent,
    signal,
  });
  // Whoever awaits the request sees its errors. One that comes between two awaits must not end the process.
  return request.on('error', () => {});
}

/** Resolves once a new socket is ready, TLS included. */
export function connected(request: ClientRequest): Promise<void> {
  return new Promise((resolve, reject) => {
    request.once('error', reject);
    request.once('socket', (socket) => socket.once('encrypted' in socket ? 'secureConnect' : 'connect', resolve));
  });
}

export async function finish(
  request: ClientRequest,
  { body }: WireRequest,
  received: (bytes: number) => void,
): Promise<HttpReply> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request.once('response', resolve).once('error', reject).once('close', reject).end(body);
  });
  const chunks: Buffer[] = [];
  for await (const chunk of response as AsyncIterable<Buffer>) {
    received(chunk.length);
    chunks.push(chunk);
  }
  const headers = Object.entries(response.headers).filter(([name]) => name !== 'set-cookie');
  return {
    status: response.statusCode ?? 0,
    headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
    body: readBody(new TextDecoder().decode(Buffer.concat(chunks)), response.headers['content-type']),
  };
}

/** A file that is served as text stays text, even if it could be read as JSON. */
function readBody(text: string, contentType = 'json'): Json {
  if (text === '') return null;
  if (!/json/i.test(contentType)) return text;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}
