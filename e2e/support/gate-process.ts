import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';

const root = path.resolve(import.meta.dirname, '../..');
let bundled: Promise<string> | undefined;

/** Bundled, because a process that is killed hundreds of times has to start quickly. */
function bundle() {
  const outfile = path.join(root, 'dist', 'test', `gate-${process.pid}.js`);
  const entryPoints = [path.join(import.meta.dirname, 'gate-main.ts')];
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', logLevel: 'error' } as const;
  return (bundled ??= build({ entryPoints, outfile, ...options }).then(() => outfile));
}

/** A real gate process, with no console. `call` runs a reviewer's use case inside it. */
export async function startGateProcess(env: Record<string, string>, role: 'all' | 'api' | 'worker' = 'all') {
  const child = spawn(process.execPath, [await bundle(), role], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const log: string[] = [];
  createInterface({ input: child.stderr! }).on('line', (line) => log.push(line));
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error(`The gate exited:\n${log.slice(-20).join('\n')}`)));
  died.catch(() => {});
  await Promise.race([once(child, 'message'), died]);

  const answers = new Map<number, (answer: { result?: unknown; error?: { code: string; message: string } }) => void>();
  let calls = 0;
  child.on('message', (answer) => answers.get(answer.id)?.(answer));
  return {
    url: `http://localhost:${env.PORT}`,
    operatorToken: env.COUNTERSIGN_OPERATOR_TOKEN,
    child,
    log,
    call(name: string, ...args: unknown[]) {
      const id = ++calls;
      const answered = new Promise((resolve, reject) => {
        answers.set(id, ({ result, error }) => {
          answers.delete(id);
          if (error) reject(Object.assign(new Error(error.message), error));
          else resolve(result);
        });
        child.send({ id, name, args }, (error) => error && reject(error));
      });
      return Promise.race([answered, died]);
    },
    async kill(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

export type GateProcess = Awaited<ReturnType<typeof startGateProcess>>;
