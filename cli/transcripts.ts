import { createReadStream, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { GateError } from '@/lib/base/errors';
import type { Json } from '@/lib/base/json';
import type { ToolCall } from '@/lib/proposals/hook/tool-call';

export type RecordedCall = ToolCall & { atMs: number };

const input = z.record(z.string(), z.custom<Json>());
const anyUseSchema = z.object({ type: z.literal('tool_use') });
const useSchema = z.object({ type: z.literal('tool_use'), id: z.string().optional(), name: z.string().min(1), input });

const lineSchema = z.object({
  cwd: z.string().optional(),
  gitBranch: z.string().nullish(),
  timestamp: z.unknown().optional(),
  message: z
    .object({ content: z.array(z.unknown()) })
    .optional()
    .catch(undefined),
  // A list of bare calls, one a line, is read too.
  tool: z.string().optional(),
  input: input.optional().catch(undefined),
});

/** The tool calls in Claude Code transcripts, and in folders of them, oldest first. */
export async function readTranscripts(given: string[], warn: (message: string) => void): Promise<RecordedCall[]> {
  const calls: RecordedCall[] = [];
  // A resumed session repeats the calls of the one before.
  const seen = new Set<string>();
  for (const file of new Set(given.flatMap(filesIn))) {
    let project: string | undefined;
    let folder: string | undefined;
    let number = 0;
    const unread: number[] = [];
    const broken: number[] = [];
    for await (const text of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
      number++;
      if (!text.trim()) continue;
      const line = parseLine(text);
      if (!line) unread.push(number);
      folder = line?.cwd ?? folder;
      project ??= folder;
      const bare = line?.tool || line?.input ? [{ type: 'tool_use', name: line.tool, input: line.input }] : [];
      for (const block of (line?.message?.content ?? bare).filter((one) => anyUseSchema.safeParse(one).success)) {
        const use = useSchema.safeParse(block).data;
        if (!use) {
          broken.push(number);
          continue;
        }
        if (use.id && seen.has(use.id)) continue;
        if (use.id) seen.add(use.id);
        if (!folder || !project)
          throw new GateError('invalid_request', `${file}, line ${number}: the call has no cwd.`);
        const home = /^\/(root(?=\/|$)|(home|Users)\/[^/]+)/.exec(project)?.[0] ?? homedir();
        const context = { folder, project, home, ...(line?.gitBranch && { branch: line.gitBranch }) };
        calls.push({ tool: use.name, input: use.input, context, atMs: Date.parse(String(line?.timestamp)) || 0 });
      }
    }
    if (broken.length > 0) {
      const calls = broken.length === 1 ? '1 call' : `${broken.length} calls`;
      warn(`${file}: left out ${calls} with no tool name or no input, from line ${broken[0]}.`);
    }
    if (unread.length > 0)
      warn(
        `${file}: left out ${unread.length} of ${number} lines, from line ${unread[0]}, as not JSON records in UTF-8.`,
      );
  }
  if (calls.length === 0) {
    throw new GateError(
      'invalid_request',
      'No tool calls were found. Claude Code keeps transcripts in ~/.claude/projects.',
    );
  }
  return calls.sort((a, b) => a.atMs - b.atMs);
}

function filesIn(given: string): string[] {
  if (!statSync(given).isDirectory()) return [path.resolve(given)];
  const names = readdirSync(given, { recursive: true, encoding: 'utf8' }).filter((name) => /\.jsonl$/i.test(name));
  return names.sort().map((name) => path.resolve(given, name));
}

function parseLine(text: string): z.output<typeof lineSchema> | undefined {
  try {
    // Trimming also drops a byte order mark.
    return lineSchema.parse(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}
