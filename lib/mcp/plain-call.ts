// For a call in revision 2025-11-25 the SDK would make a server and a stream, which adds a tenth to the time of a read.
// So the gate begins the call itself, and hands it to the SDK only if there is progress to send.
import { type CallToolResult, type RequestId, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type JsonObject, isJsonObject } from '@/lib/base/json';
import type { Progress } from '@/lib/connectors/connector';
import type { Caller } from '@/lib/proposals/intake/propose';
import { callInOlderRevision } from './older-revision';

type Listener = (progress: Progress) => unknown;

export type PlainCall = {
  id: RequestId;
  /** Null if progress comes first, or the call is cancelled. */
  quietResult: Promise<CallToolResult | null>;
  /** Gives `listener` the progress so far, and all that follows. */
  goOn: (listener: Listener) => Promise<CallToolResult | null>;
};

const idSchema = z.union([z.string(), z.int()]);

const plainCallSchema = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id: idSchema,
  method: z.literal('tools/call'),
  params: z.strictObject({
    name: z.string(),
    arguments: z.custom<JsonObject>(isJsonObject).optional(),
    _meta: z
      .looseObject({ progressToken: idSchema.optional() })
      .refine((meta) => !Object.keys(meta).some((key) => key.startsWith('io.modelcontextprotocol/')))
      .optional(),
  }),
});

/** Null for any other request. That includes all that the SDK might refuse, since by then the call would have begun. */
export function beginPlainCall(
  agent: Caller,
  request: Request,
  body: unknown,
  patience: { seconds: number; signal: AbortSignal },
): PlainCall | null {
  const revision = request.headers.get('mcp-protocol-version');
  if (revision !== null && !SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) return null;
  const { data } = plainCallSchema.safeParse(body);
  const accepts = (type: string): boolean => request.headers.get('accept')?.includes(type) ?? false;
  const wantsProgress = data?.params._meta?.progressToken !== undefined;
  if (!data || !accepts('application/json') || (wantsProgress && !accepts('text/event-stream'))) return null;

  const { id, params: call } = data;
  const unsent: Progress[] = [];
  let hear: Listener;
  const progressed = new Promise<null>((resolve) => (hear = (progress) => (unsent.push(progress), resolve(null))));
  const onProgress = wantsProgress ? (progress: Progress): unknown => hear(progress) : null;
  const result = callInOlderRevision(agent, { request, id, call }, { ...patience, onProgress });
  return {
    id,
    quietResult: Promise.race([result, progressed]),
    async goOn(listener) {
      hear = listener;
      // The result may be there already, and would close the stream.
      await Promise.all(unsent.map(listener));
      return result;
    },
  };
}
