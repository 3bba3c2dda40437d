import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isInstalled, whenStale } from './stale.js';
import { ROOT, run, step } from './step.js';

const SDK_INPUTS = [
  'sdk/typescript/src',
  'sdk/typescript/package.json',
  'sdk/typescript/tsconfig.json',
  'sdk/typescript/README.md',
  'sdk/python/src',
  'sdk/python/pyproject.toml',
  'scripts/commands/wheel.js',
];
const SHARED_INPUTS = ['lib', 'tsconfig.json', 'package.json', 'package-lock.json', 'scripts/commands/make.js'];

/** Undoes what an enclosing `npm install --global` or `npm pack --dry-run` passes down. */
const AS_IF_ALONE = ['--global=false', '--dry-run=false'];

/**
 * What any code needs before it can run: the packages and Prisma's client.
 * @type {() => Promise<void>}
 */
export async function install() {
  const oldest = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new Error(`Countersign needs Node.js ${oldest} or later, and this is ${process.versions.node}.`);
  }

  if (!isInstalled(ROOT)) {
    // No install script is needed, and Prisma's would download an engine.
    const flags = ['--ignore-scripts', '--include=dev', ...AS_IF_ALONE, '--no-audit', '--no-fund'];
    await step('Install packages', () => run(['npm', 'ci', ...flags]));
  }

  const schemas = readdirSync(path.join(ROOT, 'prisma')).filter((name) => name.endsWith('.prisma'));
  await whenStale(ROOT, [...schemas.map((name) => `prisma/${name}`), 'package-lock.json'], 'lib/db/generated', () =>
    // Generating never runs the schema engine, but would download it unless pointed at some executable.
    step('Generate the database client', () =>
      run(['prisma', 'generate'], { env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath } }),
    ),
  );
}

/** @type {() => Promise<void>} */
export async function build() {
  await whenStale(ROOT, ['cli', 'demo', ...SDK_INPUTS, ...SHARED_INPUTS], 'dist', () =>
    step('Build the command line and the SDK', bundle),
  );

  const configuration = readdirSync(ROOT).filter((name) =>
    /^(next\.config|postcss\.config|proxy|instrumentation)\./.test(name),
  );
  await whenStale(ROOT, ['app', 'components', 'public', ...configuration, ...SHARED_INPUTS], '.next', () =>
    // Turbopack's output holds symbolic links, which `npm pack` drops.
    step('Build the console', () => run(['next', 'build', '--webpack'], { env: { NODE_ENV: 'production' } })),
  );
}

/** @type {() => Promise<void>} */
async function bundle() {
  const esbuild = await import('esbuild');
  rmSync(path.join(ROOT, 'dist'), { recursive: true, force: true });
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: { main: 'cli/main.ts', 'thread-tasks': 'lib/operations/resolve/thread-tasks.ts' },
    outdir: 'dist',
    bundle: true,
    packages: 'external',
    // Each command loads only its own code.
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
  });
  // See bin/countersign.js.
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['cli/hook.ts'],
    outfile: 'dist/hook.cjs',
    bundle: true,
    external: ['@humanwhocodes/momoa'],
    minify: true,
    platform: 'node',
    target: 'node20',
  });
  // The gate serves these two files, because the clients are on no registry.
  const { writeWheel } = await import('./wheel.js');
  writeWheel(path.join(ROOT, 'sdk/python'), path.join(ROOT, 'dist'));
  rmSync(path.join(ROOT, 'sdk/typescript/dist'), { recursive: true, force: true });
  await run(['npm', 'pack', './sdk/typescript', '--pack-destination=dist', '--ignore-scripts=false', ...AS_IF_ALONE]);
}
