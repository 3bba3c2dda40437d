import path from 'node:path';

/** The settings that make sense for any gate on this machine. The rest describe the real one. */
const KEPT = ['COUNTERSIGN_DEV', 'COUNTERSIGN_LOG_LEVEL'];

/** Rewrites the environment so that the demo cannot reach a real gate's database, folder, secrets or address. */
export function isolateDemo(env: Record<string, string | undefined>): void {
  const dataDir = `${path.resolve(env.COUNTERSIGN_DATA_DIR || '.countersign')}-demo`;
  for (const name of Object.keys(env)) if (name.startsWith('COUNTERSIGN_') && !KEPT.includes(name)) delete env[name];
  // Empty and not absent, or Next would fill it in from a .env file.
  env.DATABASE_URL = '';
  env.COUNTERSIGN_DATA_DIR = dataDir;
  env.COUNTERSIGN_HOST = '127.0.0.1';
}
