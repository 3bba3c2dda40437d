import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { every } from 'hono/combine';
import { GateError } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';
import { parseStrictJson } from '@/lib/base/strict-json';

const utf8 = new TextDecoder('utf-8', { fatal: true });

const withinLimit = bodyLimit({
  maxSize: limits.requestBytes,
  onError: () => {
    throw new GateError('too_large', 'A request body is at most 1 MiB.');
  },
});

const readAsJson: MiddlewareHandler = async ({ req }, next) => {
  const bytes = await req.arrayBuffer();
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new GateError('invalid_request', 'The body is not valid UTF-8.');
  }
  const body = parseStrictJson(text || '{}');
  // The route's validator reads the body through these, and skips it under any other type, such as curl's default.
  req.json = async () => body as never;
  req.raw.headers.set('content-type', 'application/json');
  await next();
};

/** Reads a body as strict JSON within the limits, so that `req.json()` gives it. Put it after authentication. */
export const strictBody: MiddlewareHandler = every(withinLimit, readAsJson);
