import { GateError } from '@/lib/base/errors';
import type { Tx } from '@/lib/db/transaction';

/** Called after a change, which it undoes by refusing. An admin who has only been invited may never arrive. */
export async function keepAnAdmin(tx: Tx): Promise<void> {
  if (await tx.db.member.count({ where: { role: 'admin', active: true, userId: { not: null } } })) return;
  throw new GateError('conflict', 'This is the last admin. Make someone who has joined an admin first.');
}
