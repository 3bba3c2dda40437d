import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { DemoSecrets } from '@/demo/saved-demo';
import { packageRoot } from '@/lib/base/package-root';
import { parseWorkspaceText } from './workspace-text';

export type DemoWorkspace = {
  slug: string;
  members: { email: string; role: string; grants: string[] }[];
  policy: { tiers: { delay?: string }[] };
};

/** demo/workspace.yaml, read as `countersign apply` would read it. */
export function demoWorkspace(secrets: DemoSecrets, shopUrl: string): DemoWorkspace {
  const name = path.join(packageRoot(), 'demo', 'workspace.yaml');
  return parseWorkspaceText(name, readFileSync(name, 'utf8'), { ...secrets, SHOP_URL: shopUrl }).file as DemoWorkspace;
}
