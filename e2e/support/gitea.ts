import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { freePort } from '@/scripts/commands/free-port.js';

const NOBODY = 65_534;

export const giteaBinary =
  process.env.GITEA_BIN ??
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, 'gitea'))
    .find(existsSync);

/** A throw-away Gitea on loopback, with the user `ops` and the empty repository `ops/config`. */
export async function startGitea() {
  if (!giteaBinary) throw new Error('This test needs Gitea: put it on PATH, or set GITEA_BIN');
  const home = mkdtempSync(path.join(tmpdir(), 'countersign-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = path.join(home, 'app.ini');
  const sections = {
    server: [
      'HTTP_ADDR = 127.0.0.1',
      `HTTP_PORT = ${port}`,
      `ROOT_URL = ${url}`,
      'DISABLE_SSH = true',
      'OFFLINE_MODE = true',
    ],
    database: ['DB_TYPE = sqlite3', `PATH = ${home}/gitea.db`, 'SQLITE_JOURNAL_MODE = WAL'],
    security: ['INSTALL_LOCK = true'],
    oauth2: ['ENABLED = false'],
    'cron.update_checker': ['ENABLED = false'],
  };
  writeFileSync(
    config,
    Object.entries(sections)
      .flatMap(([name, lines]) => [`[${name}]`, ...lines])
      .join('\n'),
  );

  // Gitea is not meant to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) for (const owned of [home, config]) chownSync(owned, NOBODY, NOBODY);
  const PATH = [path.dirname(giteaBinary), process.env.PATH].join(path.delimiter);
  const options = { ...user, cwd: home, env: { PATH, HOME: home, USER: 'git', GITEA_WORK_DIR: home } };
  const gitea = (command: string) =>
    promisify(execFile)(giteaBinary, ['--config', config, ...command.split(' ')], options);
  await gitea('migrate');
  await gitea(
    'admin user create --username ops --email ops@example.com --random-password --must-change-password=false',
  );
  const token = (await gitea('admin user generate-access-token --username ops --scopes all --raw')).stdout
    .trim()
    .split('\n')
    .at(-1);

  const child = spawn(giteaBinary, ['--config', config, 'web'], { ...options, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  const api = async (method: string, route: string, body?: object) => {
    const headers = { authorization: `token ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`Gitea answered ${response.status}: ${await response.text()}`);
    return response.json();
  };
  try {
    await vi.waitFor(() => api('GET', '/user'), { timeout: 120_000, interval: 200 });
    await api('POST', '/user/repos', { name: 'config', auto_init: true });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, token, api, stop };
}
