// How a Claude Code tool call is put to the gate.
import type { JsonObject } from '@/lib/base/json';

/** Where the tool's input is: it is the arguments, or stands `beside` their `_context`, or is `inside`, as `input`. */
export const forms = ['plain', 'beside', 'inside'] as const;

export type ToolCall = { tool: string; input: JsonObject; context: JsonObject };
export type GateCall = { operation: string; arguments: JsonObject; reason?: string; form: (typeof forms)[number] };

type Offered = { name: string; input: { properties?: { _context?: unknown; tool?: { enum?: unknown[] } } } };

/** The claude-code pack's operations for more than one tool. */
export const SHARED_OPERATIONS = ['SessionTool', 'OtherTool'];
/** In these, `description` is the model's account of the call, and changes nothing that the tool does. */
const DESCRIBED_TOOLS = ['Bash', 'Monitor', 'Agent', 'Task'];

/** An operation of the tool's own name comes first. With no `offered`, it is taken to be there, as the pack has it. */
export function toGateCall({ tool, input, context }: ToolCall, offered: Offered[] | null): GateCall {
  const own = offered?.find(({ name }) => name === tool);
  const shared =
    offered?.find(({ name, input }) => name === 'SessionTool' && input.properties?.tool?.enum?.includes(tool)) ??
    offered?.find(({ name }) => name === 'OtherTool');
  if (offered && (own ? !own.input.properties?._context : !shared)) {
    return { operation: tool, arguments: input, form: 'plain' };
  }

  const { description, ...rest } = input;
  const reason = DESCRIBED_TOOLS.includes(tool) && typeof description === 'string' ? description : undefined;
  const given = reason === undefined ? input : rest;
  return shared && !own
    ? { operation: shared.name, arguments: { tool, input: given, _context: context }, reason, form: 'inside' }
    : { operation: tool, arguments: { ...given, _context: context }, reason, form: 'beside' };
}
