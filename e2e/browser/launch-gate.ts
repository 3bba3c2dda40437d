import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { freePort } from '@/scripts/commands/free-port.js';
import { gateSettings } from '../support/database';

const root = path.resolve(import.meta.dirname, '../..');

/**
 * `countersign start` on a database of its own: PostgreSQL if TEST_DATABASE_URL is set, else the embedded one.
 * It runs the build, or with COUNTERSIGN_DEV=1 the source.
 */
export async function launchGate(more: Record<string, string> = {}) {
  const settings = await gateSettings(process.env.TEST_DATABASE_URL ? 'postgres' : 'embedded');
  const env = { ...settings.env, PORT: String(await freePort()), ...more };
  const command = process.env.COUNTERSIGN_DEV === '1' ? ['--import', 'tsx', 'cli/main.ts'] : ['bin/countersign.js'];
  const child = spawn(process.execPath, [...command, 'start'], {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  const output: string[] = [];
  const log: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => (log.push(line), console.error(line)));
  const running = new Promise((resolve) =>
    createInterface({ input: child.stdout }).on('line', (line) => {
      output.push(line);
      if (line.includes('is running at')) resolve(true);
    }),
  );
  if ((await Promise.race([running, exited])) !== true) {
    await settings.remove();
    throw new Error(`The gate did not start:\n${output.join('\n')}`);
  }
  return {
    url: `http://localhost:${env.PORT}`,
    operatorToken: env.COUNTERSIGN_OPERATOR_TOKEN,
    env,
    output,
    log,
    async stop() {
      child.kill('SIGTERM');
      await exited;
      await settings.remove();
    },
  };
}
