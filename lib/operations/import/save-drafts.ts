import type { Actor } from '@/lib/audit/record-event';
import type { Tx } from '@/lib/db/transaction';
import { saveOperation } from '../save-operations';
import type { Draft, Skipped } from './draft';

/** Stores drafts, which no agent can propose until an admin saves them as active. It never replaces an operation. */
export async function saveDrafts(
  tx: Tx,
  drafts: Draft[],
  actor: Actor,
): Promise<{ saved: string[]; skipped: Skipped[] }> {
  const existing = await tx.db.operation.findMany({ where: { status: { not: 'inactive' } }, select: { name: true } });
  const taken = new Set(existing.map(({ name }) => name));
  const saved: string[] = [];
  const skipped: Skipped[] = [];
  for (const { definition } of drafts) {
    if (taken.has(definition.name)) {
      skipped.push({ name: definition.name, reason: 'There is already an operation or a draft of this name' });
      continue;
    }
    await saveOperation(tx, { ...definition, impact: 'irreversible' }, actor, { status: 'draft' });
    saved.push(definition.name);
  }
  return { saved, skipped };
}
