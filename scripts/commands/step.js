// The files in this folder run before anything is installed, so they are JavaScript and load packages only late.
import { spawn } from 'node:child_process';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
const HEARTBEAT_MS = 15_000;

const QUIET_TOOLS = { NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1' };
/** Compilers, linters and test runners make so much short-lived garbage that Node's default nursery slows them. */
const NODE_OPTIONS = `--max-semi-space-size=64 ${process.env.NODE_OPTIONS ?? ''}`;
const running = new Set();

// A step that outlived this process would go on writing to the checkout.
process.on('exit', () => running.forEach((child) => child.kill()));

/**
 * Progress goes to standard error, because npm reads the output of `prepare`.
 * @type {(line: string) => void}
 */
export const say = (line) => console.error(line);

/**
 * Runs a command and returns its output. If it fails, the error's message holds the output.
 * @type {(command: string[], options?: import('node:child_process').SpawnOptions) => Promise<string>}
 */
export function run([command, ...args], options = {}) {
  const PATH = [path.join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(path.delimiter);
  const env = { ...process.env, ...QUIET_TOOLS, PATH, NODE_OPTIONS, ...options.env };
  const child = spawn(command, args, { cwd: ROOT, ...options, env, stdio: ['ignore', 'pipe', 'pipe'] });
  running.add(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      running.delete(child);
      if (code === 0) resolve(output);
      else reject(new Error(`${output.trimEnd()}\n\`${[command, ...args].join(' ')}\` ended with ${signal ?? code}`));
    });
  });
}

/**
 * Announces some work, shows that it is still going, and says how it ended.
 * @type {<T>(title: string, work: () => Promise<T>) => Promise<T>}
 */
export async function step(title, work) {
  const started = performance.now();
  const elapsed = () => `${Math.round((performance.now() - started) / 1000)} s`;
  say(`▶ ${title}`);
  const heartbeat = setInterval(() => say(`… ${title} (${elapsed()})`), HEARTBEAT_MS);
  try {
    const result = await work();
    say(`✓ ${title} (${elapsed()})`);
    return result;
  } catch (error) {
    say(`✗ ${title} (${elapsed()})`);
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}

/**
 * Runs a script's work. A failure is its message and exit code 1; a signal ends the steps and runs exit handlers.
 * @type {(work: () => Promise<unknown>) => Promise<void>}
 */
export async function main(work) {
  const interrupted = () => process.exit(130);
  process.on('SIGINT', interrupted).on('SIGTERM', interrupted);
  try {
    await work();
  } catch (error) {
    say(error.message);
    process.exit(1);
  }
  process.off('SIGINT', interrupted).off('SIGTERM', interrupted);
}
