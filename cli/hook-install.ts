import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { type JSONPath, applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { GateError } from '@/lib/base/errors';
import { packageRoot } from '@/lib/base/package-root';
import { parseStrictJson } from '@/lib/base/strict-json';
import { validate } from '@/lib/base/validate';
import { gateUrl } from '@/sdk/typescript/src/connection';

type Options = { url?: string; user?: boolean };

const groupsSchema = z
  .array(z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) }))
  .optional();
const settingsSchema = z.object({
  hooks: z.object({ PreToolUse: groupsSchema, PostToolUse: groupsSchema, PostToolUseFailure: groupsSchema }).optional(),
});

/** `countersign hook install [FILE]` */
export function run(given: string | undefined, options: Options): void {
  const file = path.resolve(given ?? path.join(options.user ? homedir() : '.', '.claude', 'settings.json'));
  const url = options.url || process.env.COUNTERSIGN_URL ? gateUrl(options.url) : undefined;
  let text: string;
  try {
    const before = existsSync(file) ? new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)) : '';
    text = withHook(before, invocation(), url);
  } catch (error) {
    throw new GateError('invalid_request', `${file} was left as it is. ${(error as Error).message}`);
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(`The hook is in ${file}.\nStart Claude Code with COUNTERSIGN_KEY set to the agent's key.`);
}

/** The settings with the hook on every tool, in place of any earlier one. Nothing else in the text changes. */
export function withHook(settings: string, program: string, url?: string): string {
  let text = settings.trim() ? settings : '{}\n';
  const { hooks } = validate(settingsSchema, parseStrictJson(text));
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const change = (at: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, at, value, { formattingOptions }));
  };

  const command = `${program} hook${url ? ` --url ${quoted(url)}` : ''}`;
  const asking = {
    type: 'command',
    // Claude Code runs the tool anyway if the hook times out, or fails with any other code than 2.
    command: `${command} --wait 9m || exit 2`,
    timeout: 600,
    onFailure: 'block',
    statusMessage: `Asking Countersign${url ? `. Review at ${url}` : ''}`,
  };
  for (const event of ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'] as const) {
    const ours = { matcher: '*', hooks: [event === 'PreToolUse' ? asking : { type: 'command', command }] };
    const groups = hooks?.[event] ?? [];
    const isOurs = (hook: { command?: string }): boolean => /countersign(\.js)?['"]? hook\b/.test(hook.command ?? '');
    if (!groups.some((group) => group.hooks.some(isOurs))) change(['hooks', event, -1], ours);
    else {
      const original = (JSON.parse(text) as { hooks: Record<string, typeof groups> }).hooks[event]!;
      const others = original
        .filter((group) => group.hooks.length === 0 || !group.hooks.every(isOurs))
        .map((group) => ({ ...group, hooks: group.hooks.filter((hook) => !isOurs(hook)) }));
      if (JSON.stringify(original) !== JSON.stringify([...others, ours])) change(['hooks', event], [...others, ours]);
    }
  }
  return text;
}

/** npm and npx put folders on the PATH that Claude Code will not have. */
function invocation(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
  if (folders.some((folder) => existsSync(path.join(folder, 'countersign')))) return 'countersign';
  return `node ${quoted(path.join(packageRoot(), 'bin', 'countersign.js'))}`;
}

function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
