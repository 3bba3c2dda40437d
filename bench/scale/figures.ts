import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';

/** Reads `--name COUNT` for each default given. */
export function readSizes<Name extends string>(defaults: Record<Name, number>): Record<Name, number> {
  const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' } as const]));
  const sizes = { ...defaults };
  for (const [name, text] of Object.entries(parseArgs({ options }).values)) {
    if (!/^[1-9]\d*$/.test(String(text))) throw new Error(`--${name} takes a whole number above 0`);
    sizes[name as Name] = Number(text);
  }
  return sizes;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1]!;
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Calls `work` with 0, 1, 2… in several lanes, for as long as `goOn` holds. */
export async function inLanes(
  lanes: number,
  goOn: (index: number) => boolean,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (goOn(next)) await work(next++);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

/** Prints a figure, beside its target if it has one. A miss fails the command. */
export function report(what: string, figure: number, atMost?: number): void {
  const missed = atMost !== undefined && !(figure <= atMost);
  const verdict = atMost === undefined ? '' : `  at most ${atMost}: ${missed ? 'MISSED' : 'met'}`;
  console.log(`${what.padEnd(64)}${String(Number(figure.toFixed(2))).padStart(10)}${verdict}`);
  if (missed) process.exitCode = 1;
}

/** Ends the run, which stops its gates and browser. */
export function finish(): never {
  console.log(`${cpus().length} cores, load average ${loadavg()[0]!.toFixed(1)}, ${Math.round(process.uptime())} s.`);
  process.exit();
}
