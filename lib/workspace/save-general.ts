import { z } from 'zod';
import { type Change, compareRow } from '@/lib/access/change';
import { displayNameSchema } from '@/lib/access/fields';
import { type Actor, recordEvent } from '@/lib/audit/record-event';
import type { Tx } from '@/lib/db/transaction';

export const slugSchema = z
  .string({ error: 'Write a short name for addresses, like acme' })
  .max(63)
  .regex(/^[a-z0-9][a-z0-9_-]*$/, 'Use small letters, digits, dashes and underscores, like acme-eu');

export const generalSchema = z.strictObject({ name: displayNameSchema.optional(), paused: z.boolean().optional() });

/** Renames, pauses or resumes the workspace. What is left out is kept. */
export async function saveGeneral(
  tx: Tx,
  { name = tx.workspace.name, paused = tx.workspace.paused }: z.output<typeof generalSchema>,
  actor: Actor,
): Promise<Change | null> {
  const { workspace } = tx;
  const change = compareRow(workspace.slug, { ...workspace, active: true }, { name, paused });
  if (!change) return null;

  await tx.db.workspace.update({ where: { id: workspace.id }, data: { name, paused } });
  if (name !== workspace.name) recordEvent(tx, { type: 'workspace.renamed', actor, data: { name } });
  if (paused !== workspace.paused) recordEvent(tx, { type: paused ? 'workspace.paused' : 'workspace.resumed', actor });
  Object.assign(workspace, { name, paused });
  return change;
}
