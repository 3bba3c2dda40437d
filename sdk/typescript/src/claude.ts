import { type HookInput, type HookOptions, type HookOutput, answerHook } from './claude-hook.js';
import { type Countersign, connectionOf } from './client.js';

export type { HookInput, HookOptions, HookOutput };

/** A hook for PreToolUse, which asks the gate, and for PostToolUse and PostToolUseFailure, which report the outcome. */
export function gateHook(
  gate: Countersign,
  options: HookOptions = {},
): (input: HookInput, toolUseId?: string, more?: { signal?: AbortSignal }) => Promise<HookOutput> {
  return (event, _toolUseId, more) => answerHook(connectionOf(gate), event, { ...options, signal: more?.signal });
}
