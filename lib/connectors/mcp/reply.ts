import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Json } from '@/lib/base/json';
import { parseJson } from '@/lib/expressions/values';

export type ToolReply = { isError: boolean; text: string; body: Json };

/** `body` is the structured content, or else the text, read as JSON if it is a JSON map or list. */
export function toolReply({ isError = false, content, structuredContent }: CallToolResult): ToolReply {
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n');
  const structured = structuredContent as Json | undefined;
  // The SDK has parsed this already, so a large id in it is rounded. The text still has its digits.
  const usable = structured !== undefined && !holdsRoundedNumber(structured);
  return { isError, text, body: usable ? structured : readText(text) };
}

function holdsRoundedNumber(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsRoundedNumber);
}

function readText(text: string): Json {
  try {
    return /^\s*[[{]/.test(text) ? parseJson(text) : text;
  } catch {
    return text;
  }
}
