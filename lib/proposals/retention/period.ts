import { z } from 'zod';
import { type Actor, recordEvent } from '@/lib/audit/record-event';
import { durationMs, durationSchema } from '@/lib/base/duration';
import type { Tx } from '@/lib/db/transaction';

/** A purge cannot be undone, and `6m` reads too much like six months. */
const SHORTEST = '1d';

export const retentionSchema = z.strictObject({
  purgeAfter: durationSchema
    .refine(
      (period) => durationMs(period) >= durationMs(SHORTEST),
      'Keep records for 1d at least. Write months as days, like 180d',
    )
    .nullable(),
});

/** How long a finished proposal is kept whole. Null is for ever. */
export async function loadPeriod(tx: Tx): Promise<string | null> {
  return (await tx.db.retentionPeriod.findUnique({ where: { workspaceId: tx.workspace.id } }))?.purgeAfter ?? null;
}

/** Needs the exclusive authority lock. Returns whether anything changed. */
export async function savePeriod(tx: Tx, purgeAfter: string | null, actor: Actor): Promise<boolean> {
  const was = await loadPeriod(tx);
  if (was === purgeAfter) return false;
  const workspaceId = tx.workspace.id;
  await tx.db.retentionPeriod.deleteMany({ where: { workspaceId } });
  if (purgeAfter) await tx.db.retentionPeriod.createMany({ data: { workspaceId, purgeAfter } });
  recordEvent(tx, { type: 'retention.changed', actor, data: { purgeAfter, was } });
  return true;
}
