import { z } from 'zod';
import type { JsonObject } from '@/lib/base/json';
import { keyedDigest } from '@/lib/base/keys';
import { argumentsSchema } from '../intake/request';

export const objectSchema = argumentsSchema as z.ZodType<JsonObject>;

/** One use of a tool, as the events before and after it both name it. */
export const useSchema = z.strictObject({
  runId: z.string().min(1).max(255).describe("Claude Code's session_id"),
  callId: z.string().describe('Its tool_use_id'),
  tool: z.string().min(1).max(200),
  input: objectSchema,
});

export type Use = z.output<typeof useSchema>;

/**
 * Some models use one id for many calls, so the input is part of the idempotency key, in a digest that gives no secret
 * away. Every key for that id lies between `from` and `to`.
 */
export function keyOf({ runId, callId, tool, input }: Use): { key: string; from: string; to: string } {
  const call = keyedDigest([runId, callId, tool]);
  return { key: `${call}:0:${keyedDigest([callId, input])}`, from: `${call}:0`, to: `${call}:1` };
}
