import { digest } from '@/lib/base/canonical';
import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { requireWorkspaceId } from './find-workspace';
import { type WorkspaceFile, sections } from './workspace-file';

export type Exported = { file: WorkspaceFile; etag: string };

/** The workspace as a file, less its secrets. The shared lock keeps a change from falling between two sections. */
export async function exportWorkspace(slug: string): Promise<Exported> {
  return inWorkspace(await requireWorkspaceId(slug), 'shared', describeWorkspace);
}

export async function describeWorkspace(tx: Tx): Promise<Exported> {
  const { slug, name, paused } = tx.workspace;
  const file: WorkspaceFile = { format: 1, slug, name, ...(paused && { paused }) };
  for (const [key, section] of Object.entries(sections)) {
    const value = await section.export(tx);
    if (value !== undefined) file[key] = value;
  }
  return { file, etag: `"${digest(file)}"` };
}
