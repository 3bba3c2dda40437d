import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { GateError, isGateError } from '@/lib/base/errors';
import type { Applied } from '@/lib/workspace/apply-workspace';
import { formatPlan } from './format-plan';
import { type GateOptions, callGate } from './operator-client';
import { parseWorkspaceText } from './workspace-text';

/** `countersign apply FILE [--dry-run]` */
export async function run(fileName: string, options: GateOptions & { dryRun?: boolean } = {}): Promise<void> {
  const { file, refusal } = parseWorkspaceText(fileName, await readText(fileName), process.env);
  if (typeof file.slug !== 'string' || /^\.*$/.test(file.slug)) {
    throw refusal([{ path: 'slug', message: 'Name the workspace, like "slug: acme"' }]);
  }

  const dryRun = options.dryRun ?? false;
  const route = `workspaces/${encodeURIComponent(file.slug)}?dryRun=${dryRun}`;
  const applied = await callGate<Applied>(options, 'PUT', route, file).catch((error: unknown) => {
    throw isGateError(error) && error.extras.errors ? refusal(error.extras.errors) : error;
  });
  process.stdout.write(formatPlan(file.slug, applied, dryRun));
}

async function readText(fileName: string): Promise<string> {
  const bytes = await readFile(fileName).catch((error: NodeJS.ErrnoException) => {
    throw new GateError('invalid_request', `Cannot read ${fileName} (${error.code}).`);
  });
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new GateError('invalid_request', `${fileName} is not UTF-8 text. Save it as UTF-8.`);
  }
  return new TextDecoder().decode(bytes);
}
