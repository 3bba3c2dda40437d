import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { GateError } from '@/lib/base/errors';
import { SMALL_BYTES } from '@/lib/base/json-size';
import { limits } from '@/lib/base/limits';
import { parseStrictJson } from '@/lib/base/strict-json';

/** How much of an oversize body is read and thrown away. A client that is cut off mid-write never sees the refusal. */
const DISCARD_BYTES = 32 * limits.requestBytes;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a body as strict JSON within the limits, so that `req.json()` gives it. Put it after authentication. */
export const strictBody: MiddlewareHandler = async ({ env, req }, next) => {
  const bytes = await readWithinLimit({ env, req });
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new GateError('invalid_request', 'The body is not valid UTF-8.');
  }
  const body = parseStrictJson(text || '{}');
  if (text.length > SMALL_BYTES) await yieldTurn();
  // The route's validator reads the body through these, and skips it under any other type, such as curl's default.
  req.json = async () => body as never;
  req.raw.headers.set('content-type', 'application/json');
  await next();
};

export async function readWithinLimit({ env, req }: Pick<Context, 'env' | 'req'>): Promise<Uint8Array> {
  // The request's own body would first build a whole Request.
  const body = (env as HttpBindings | undefined)?.incoming ?? req.raw.body ?? [];
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size <= limits.requestBytes) chunks.push(chunk);
      else if (size > DISCARD_BYTES) break;
    }
  } catch {
    throw new GateError('invalid_request', 'The body broke off.');
  }
  if (size > limits.requestBytes) throw new GateError('too_large', 'A request body is at most 1 MiB.');
  return Buffer.concat(chunks);
}
