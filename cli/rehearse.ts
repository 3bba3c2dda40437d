import { durationMs } from '@/lib/base/duration';
import { limits } from '@/lib/base/limits';
import { parseStrictJson } from '@/lib/base/strict-json';
import { type GateCall, toGateCall } from '@/lib/proposals/hook/tool-call';
import { MOST_CALLS, type Rehearsal, type Rehearsed } from '@/lib/workspace/policy/rehearsal';
import { type GateOptions, callGate } from './operator-client';
import { readTranscripts } from './transcripts';

type Call = Pick<GateCall, 'operation' | 'arguments'>;

const headings = {
  passes: 'would pass',
  waits: 'would wait for a person',
  denied: 'would be denied',
  skipped: 'were not tried',
};
const MOST_REASONS = 12;
const BATCH_BYTES = limits.requestBytes - 10_000;

/** `countersign rehearse SLUG TRANSCRIPT… --agent NAME` */
export async function run(slug: string, files: string[], options: GateOptions & { agent: string }): Promise<void> {
  const recorded = await readTranscripts(files, (message) => console.error(`countersign: ${message}`));
  const rehearse = (calls: Call[]): Promise<Rehearsal> =>
    callGate(options, 'POST', `workspaces/${encodeURIComponent(slug)}/rehearsals`, { agent: options.agent, calls });

  const { operations } = await rehearse([]);
  const results: Rehearsed[] = [];
  let batch: Call[] = [];
  let bytes = 0;
  const flush = async (): Promise<void> => {
    if (batch.length > 0) results.push(...(await rehearse(batch)).results);
    [batch, bytes] = [[], 0];
  };
  for (const call of recorded) {
    const { operation, arguments: args } = toGateCall(call, operations);
    const text = JSON.stringify({ calls: [{ operation, arguments: args }] });
    const reason = whyUnsendable(text);
    if (reason || batch.length === MOST_CALLS || bytes + Buffer.byteLength(text) > BATCH_BYTES) await flush();
    if (reason) results.push({ outcome: 'denied', reason, summary: call.tool });
    else [batch, bytes] = [[...batch, { operation, arguments: args }], bytes + Buffer.byteLength(text)];
  }
  await flush();
  process.stdout.write(formatRehearsal(withinBudgets(results, recorded)));
}

function whyUnsendable(text: string): string | null {
  if (Buffer.byteLength(text) > BATCH_BYTES) return 'It is over 1 MiB';
  try {
    parseStrictJson(text);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

/** The gate judges each call as if no budget had been spent, so they are spent here, by the transcripts' clock. */
function withinBudgets(results: Rehearsed[], times: { atMs: number }[]): Rehearsed[] {
  const spent = new Map<string, number[]>();
  return results.map((result, index) => {
    if (!result.budget) return result;
    const { exception, per, actions, otherwise } = result.budget;
    const { atMs } = times[index]!;
    const uses = spent.get(exception) ?? [];
    spent.set(exception, uses);
    const full = actions === 0 || (uses.at(-actions) ?? -Infinity) > atMs - durationMs(per);
    if (full) return { ...result, outcome: otherwise, reason: `The budget of ${exception} is spent` };
    uses.push(atMs);
    return result;
  });
}

function formatRehearsal(results: Rehearsed[]): string {
  const groups = Object.entries(headings)
    .map(([outcome, heading]) => ({ outcome, heading, calls: results.filter((one) => one.outcome === outcome) }))
    .filter(({ outcome, calls }) => outcome !== 'skipped' || calls.length > 0);
  const count = (number: number): string => String(number).padStart(String(results.length).length + 2);
  const lines = [
    `${results.length} ${results.length === 1 ? 'call' : 'calls'}. Nothing was stored.`,
    ...groups.map(
      ({ heading, calls }) =>
        `${count(calls.length)} ${heading} (${Math.round((100 * calls.length) / results.length)}%)`,
    ),
  ];
  for (const { outcome, heading, calls } of groups) {
    if (outcome === 'passes' || calls.length === 0) continue;
    const reasons = new Map<string, { times: number; summary: string }>();
    for (const { reason, summary } of calls)
      reasons.set(reason, { summary, ...reasons.get(reason), times: (reasons.get(reason)?.times ?? 0) + 1 });
    const commonest = [...reasons].sort(([, a], [, b]) => b.times - a.times).slice(0, MOST_REASONS);
    lines.push('', `The commonest reasons that calls ${heading}`);
    for (const [reason, { times, summary }] of commonest)
      lines.push(`${count(times)} ${reason}, as in: ${summary.slice(0, 80)}`);
  }
  // A summary holds an agent's text, which must not steer the terminal.
  return lines.map((line) => `${line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD')}\n`).join('');
}
