import type { Checkpoint as CheckpointRow } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';
import type { Checkpoint } from './chain';

/** The newest checkpoint, which covers all that is sealed. It verifies by itself, wherever it is sent. */
export async function latestCheckpoint(tx: Tx): Promise<Checkpoint | null> {
  const row = await tx.db.checkpoint.findFirst({
    where: { workspaceId: tx.workspace.id },
    orderBy: { sequence: 'desc' },
  });
  return row && presentCheckpoint(row);
}

export function presentCheckpoint({ workspaceId, sequence, head, at, kid, signature }: CheckpointRow): Checkpoint {
  return { kind: 'checkpoint', workspaceId, sequence: Number(sequence), head, at: at.toISOString(), kid, signature };
}
