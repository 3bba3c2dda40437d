import { GateError } from '@/lib/base/errors';
import { acrossWorkspaces } from '@/lib/db/transaction';

export async function findWorkspaceId(slug: string): Promise<string | null> {
  const workspace = await acrossWorkspaces('workspace look-up', (db) =>
    db.workspace.findUnique({ where: { slug }, select: { id: true } }),
  );
  return workspace?.id ?? null;
}

export async function requireWorkspaceId(slug: string): Promise<string> {
  const id = await findWorkspaceId(slug);
  if (!id) throw new GateError('not_found', `There is no workspace "${slug}".`);
  return id;
}
