// Exports or verifies in a process of its own, and prints the time and the memory that it took above idle.
import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { once } from 'node:events';
import { type IncomingMessage, get } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { startGate } from '@/cli/start';
import { verify } from '@/cli/verify';
import { publicKeys } from '@/lib/audit/signing-keys';
import { timed } from './scratch-gate';

export type Measured = { seconds: number; extraMb: number };

const [task, slug, file] = process.argv.slice(2) as [string, string, string];
const keys = `${file}.keys`;

async function measure(work: () => Promise<unknown>): Promise<void> {
  const idle = process.memoryUsage.rss();
  const [seconds] = await timed(work);
  const extraMb = Math.round((process.resourceUsage().maxRSS * 1024 - idle) / 1e6);
  console.log(JSON.stringify({ seconds, extraMb } satisfies Measured));
}

if (task === 'verify') {
  await measure(() => verify(file, { keys }));
} else {
  const { url, stop } = await startGate({ worker: false, console: false });
  await writeFile(keys, JSON.stringify(await publicKeys()));
  const headers = { authorization: `Bearer ${process.env.COUNTERSIGN_OPERATOR_TOKEN}` };
  await measure(async () => {
    const [response] = await once(get(`${url}/api/v1/operator/workspaces/${slug}/audit`, { headers }), 'response');
    await pipeline(response as IncomingMessage, createWriteStream(file));
  });
  await stop();
}
