import { createWorkspace } from '../support/workspace';
import { launchGate } from './launch-gate';

/** Starts the one gate that the specs share. Its first workspace creates the users whom every later one reuses. */
export default async function globalSetup() {
  const { url, operatorToken, env, stop } = await launchGate();
  process.env.BROWSER_TEST_GATE = JSON.stringify({ url, operatorToken, env });
  await createWorkspace({ url, operatorToken }, 'http://127.0.0.1:9');
  return stop;
}
