import { execFile } from 'node:child_process';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.resolve(import.meta.dirname, '../..');
let bundled: Promise<string> | undefined;

/** The path of `countersign`, bundled from source as the build does it, because tsx takes seconds to start. */
export function commandPath() {
  const outdir = path.join(root, 'dist', 'test', `command-${process.pid}`);
  const options = {
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    logLevel: 'error',
  } as const;
  return (bundled ??= build({ entryPoints: [path.join(root, 'cli/main.ts')], outdir, ...options }).then(() =>
    path.join(outdir, 'main.js'),
  ));
}

/** Runs a program to its end, whatever its exit code. */
export function runProgram(
  [program, ...args]: string[],
  { input = '', env = {}, cwd = root, signal = undefined } = {},
) {
  return new Promise<{ code: number | string; out: string; err: string }>((resolve) => {
    const child = execFile(program, args, { cwd, env: { ...process.env, ...env }, signal }, (error, out, err) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, out, err }),
    );
    child.stdin!.on('error', () => {}).end(input);
  });
}
