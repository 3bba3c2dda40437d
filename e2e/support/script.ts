import { type ChildProcess, spawn } from 'node:child_process';

/** Runs TypeScript in a process of its own. Resolves at the script's end, and the process lives on until killed. */
export function startScript(source: string): Promise<ChildProcess> {
  const script = `${source}\nprocess.on('message', () => {}).send('done');`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', script], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  return new Promise((resolve, reject) => {
    child.once('message', () => resolve(child));
    child.once('exit', (code) => reject(new Error(`The script exited with ${code}`)));
  });
}
