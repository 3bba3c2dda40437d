// This runs before and after every tool call, so it is bundled alone and loads neither commander nor zod.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Proposal } from '@/sdk/typescript/src/api';
import { type HookInput, answerHook } from '@/sdk/typescript/src/claude-hook';
import { connectWith } from '@/sdk/typescript/src/connection';
import { agentSettings } from './agent-settings';
import { lightFetch } from './light-fetch';

/** Claude Code stops a tool for this exit code alone. Any other failure lets the tool run. */
const BLOCK = 2;
/** Whatever hangs, the hook ends this long after its wait, before Claude Code gives up on it. */
const GRACE_MS = 5000;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];

type Options = { url?: string; wait?: string };

/** For bin/countersign.js, which comes here without passing through cli/main.ts. */
export async function runWithArguments(args: string[]): Promise<void> {
  process.on('uncaughtException', block);
  await run(
    args.length === 0 ? {} : parseArgs({ args, options: { url: { type: 'string' }, wait: { type: 'string' } } }).values,
  );
}

/** A Claude Code hook: reads one event on standard input. */
export async function run(options: Options): Promise<void> {
  process.on('uncaughtException', block);
  const stopped = new AbortController();
  let isWaiting = false;
  // While it waits, it first takes the proposal back, so that nobody reviews a call that can no longer run.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (isWaiting ? stopped.abort() : block(new Error('The hook was stopped.'))));
  try {
    const waitMs = waitMsOf(options);
    setTimeout(() => block(new Error('The gate did not answer in time.')), waitMs + GRACE_MS).unref();
    const event = await readEvent();
    // A call is soon blocked if the gate is down, but its report is worth waiting out a restart for.
    const retries = event.hook_event_name === 'PreToolUse' ? 4 : 8;
    const connection = connectWith({ ...agentSettings(options), retries, fetch: lightFetch });
    const onPending = (proposal: Proposal): void => ((isWaiting = true), showLink(proposal));
    const output = await answerHook(connection, event, { waitMs, onPending, signal: stopped.signal });
    const verdict = output.hookSpecificOutput;
    if (verdict?.permissionDecision === 'deny') block(new Error(verdict.permissionDecisionReason));
    process.stdout.write(`${JSON.stringify(output)}\n`, () => process.exit(0));
  } catch (error) {
    block(error as Error);
  }
}

function waitMsOf({ wait = '50s' }: Options): number {
  const [, amount, unit = ''] = /^(\d+)(ms|s|m|h|d)$/.exec(wait) ?? [];
  const waitMs = Number(amount) * UNIT_MS[unit]!;
  if (waitMs > 0 && waitMs <= 7 * UNIT_MS.d!) return waitMs;
  throw new Error(`--wait takes a duration like 50s or 9m, up to 7d, and not "${wait}".`);
}

async function readEvent(): Promise<HookInput> {
  let text = '';
  await new Promise((resolve) =>
    process.stdin
      .setEncoding('utf8')
      .on('data', (chunk) => (text += chunk))
      .on('end', resolve),
  );
  const event = (JSON.parse(text) ?? {}) as HookInput;
  if (!EVENTS.includes(event.hook_event_name)) throw new Error(`hook_event_name must be one of ${EVENTS.join(', ')}.`);
  for (const field of ['session_id', 'tool_use_id', 'tool_name'] as const) {
    if (typeof event[field] !== 'string' || event[field] === '') throw new Error(`The event has no ${field}.`);
  }
  if (typeof event.tool_input !== 'object' || !event.tool_input) throw new Error('The event has no tool_input.');
  // JSON.parse has rounded any large number, and the gate would then show another call than the one that runs.
  if (event.hook_event_name === 'PreToolUse' && /[:,[]\s*-?(\d{16}|[\d.]+[eE]\+?\d+\s*[,}\]])/.test(text)) {
    (await import('@/lib/base/strict-json')).parseStrictJson(text);
  }
  return event;
}

/** Claude Code shows a hook's standard error only once it has ended, so the link also goes to the terminal. */
function showLink({ reviewUrl }: Proposal): void {
  const line = `Countersign: waiting for approval at ${reviewUrl}\n`;
  process.stderr.write(line);
  try {
    if (!process.stderr.isTTY) writeFileSync('/dev/tty', `\n${line}`, { flag: 'r+' });
  } catch {
    // There is no terminal, as in an editor or in CI.
  }
}

function block({ message }: Error): never {
  console.error(`Countersign: ${message}`);
  process.exit(BLOCK);
}
