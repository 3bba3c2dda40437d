import type { Client, Tool } from '@modelcontextprotocol/client';
import { digest } from '@/lib/base/canonical';
import type { JsonObject } from '@/lib/base/json';
import type { Target } from '../connector';
import { asTargetError } from '../failure';
import { inSession } from './session';

/** What an admin accepts of a tool. Annotations are not part of it: they are hints, and decide nothing. */
export type ToolTerms = { name: string; description: string; inputSchema: JsonObject; outputSchema: JsonObject | null };

export type UpstreamTool = { terms: ToolTerms; digest: string; title: string | null; annotations: JsonObject };

export async function listTools(target: Target): Promise<UpstreamTool[]> {
  const signal = AbortSignal.timeout(target.timeoutMs);
  try {
    return (await inSession(target, signal, (client) => fetchTools(client, target))).map(describeTool);
  } catch (error) {
    throw asTargetError(error, signal);
  }
}

/** Never from the client's cache, whose lifetime the server chooses. */
export async function fetchTools(client: Client, { timeoutMs }: Target): Promise<Tool[]> {
  return (await client.listTools(undefined, { cacheMode: 'bypass', timeout: timeoutMs })).tools;
}

export function describeTool(tool: Tool): UpstreamTool {
  const { name, description = '', inputSchema, outputSchema = null, title, annotations = {} } = tool;
  const terms = { name, description, inputSchema, outputSchema } as ToolTerms;
  return { terms, digest: digest(terms), title: title ?? annotations.title ?? null, annotations };
}
