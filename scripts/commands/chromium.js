import { existsSync } from 'node:fs';
import { findProgram } from './find-program.js';
import { run, step } from './step.js';

// The headless shell first, because it takes a fifth less time.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/**
 * The path of a Chromium, which is installed if there is none.
 * @type {() => Promise<string>}
 */
export async function provideChromium() {
  const playwrights = (await import('@playwright/test')).chromium.executablePath();
  const find = () => process.env.CHROMIUM_PATH || findProgram(NAMES) || (existsSync(playwrights) ? playwrights : null);

  // The system's package comes first, because it brings the libraries that a browser needs.
  const ways = [
    ...(process.getuid?.() === 0 && findProgram(['apt-get']) ? [['Install the chromium package', fromApt]] : []),
    ["Download Playwright's Chromium", () => run(['playwright', 'install', '--no-shell', 'chromium'])],
  ];
  const failures = [];
  for (const [title, way] of ways) {
    if (!find()) await step(title, way).catch((error) => failures.push(error.message));
  }
  const found = find();
  if (found) return found;
  throw new Error([...failures, 'There is no Chromium. Install one, or name it in CHROMIUM_PATH.'].join('\n'));
}

/** @type {() => Promise<void>} */
async function fromApt() {
  await run(['apt-get', 'update']);
  await run(['apt-get', 'install', '-y', 'chromium'], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
}
