import type { JsonObject } from '@/lib/base/json';
import { type GateOptions, callGate } from './operator-client';
import { formatWorkspaceText } from './workspace-text';

/** `countersign export SLUG` */
export async function run(slug: string, options: GateOptions = {}): Promise<void> {
  const file = await callGate<JsonObject>(options, 'GET', `workspaces/${encodeURIComponent(slug)}`);
  process.stdout.write(formatWorkspaceText(file));
}
