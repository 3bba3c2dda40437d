import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { durationMs, positiveDurationSchema } from '@/lib/base/duration';
import { parseStrictJson } from '@/lib/base/strict-json';
import { validate } from '@/lib/base/validate';
import { gateHook } from '@/sdk/src/claude';
import { Countersign } from '@/sdk/src/client';
import { agentSettings } from './agent-settings';

/** Claude Code stops a tool for this exit code alone. Any other failure lets the tool run. */
const BLOCK = 2;
/** Whatever hangs, the hook ends this long after its wait, before Claude Code gives up on it. */
const GRACE_MS = 5000;

const optionsSchema = z.object({
  wait: positiveDurationSchema.refine((wait) => durationMs(wait) <= durationMs('7d'), 'At most 7d').default('50s'),
});

const inputSchema = z.object({
  hook_event_name: z.enum(['PreToolUse', 'PostToolUse', 'PostToolUseFailure']),
  session_id: z.string().min(1),
  tool_use_id: z.string().min(1),
  tool_name: z.string().min(1),
  tool_input: z.record(z.string(), z.unknown()),
});

/** A Claude Code hook: reads one event on standard input. */
export async function run(options: { url?: string; wait?: string }): Promise<void> {
  process.on('uncaughtException', block);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => block(new Error('The hook was stopped.')));
  try {
    const waitMs = durationMs(validate(optionsSchema, options).wait);
    setTimeout(() => block(new Error('The gate did not answer in time.')), waitMs + GRACE_MS).unref();
    const event = await text(process.stdin);
    const input = validate(inputSchema, JSON.parse(event));
    // JSON.parse has rounded any large number, and the gate would then show another call than the one that runs.
    if (input.hook_event_name === 'PreToolUse') parseStrictJson(event);

    const gate = new Countersign({ ...agentSettings(options), retries: 4 });
    const output = await gateHook(gate, { waitMs })(input);
    const verdict = output.hookSpecificOutput;
    if (verdict?.permissionDecision === 'deny') block(new Error(verdict.permissionDecisionReason));
    console.log(JSON.stringify(output));
  } catch (error) {
    block(error as Error);
  }
}

function block({ message }: Error): never {
  console.error(`Countersign: ${message}`);
  process.exit(BLOCK);
}
