import { acrossWorkspaces, inWorkspace } from '@/lib/db/transaction';
import { recordEvent, theOperator } from './record-event';
import { replaceKey } from './signing-keys';

/** One key signs for the whole gate, so rotating it is the operator's, and every workspace's log says so. */
export async function rotateKey(): Promise<{ kid: string; retired: string | null }> {
  const rotation = await replaceKey();
  const workspaces = await acrossWorkspaces('workspace look-up', (db) =>
    db.workspace.findMany({ select: { id: true } }),
  );
  for (const { id } of workspaces) {
    await inWorkspace(id, 'none', async (tx) =>
      recordEvent(tx, { type: 'signing_key.rotated', actor: theOperator, data: rotation }),
    );
  }
  return rotation;
}
