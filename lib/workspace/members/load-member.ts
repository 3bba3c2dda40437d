import { GateError } from '@/lib/base/errors';
import type { Member } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';

export async function loadMember(tx: Tx, id: string): Promise<Member> {
  const member = await tx.db.member.findUnique({ where: { id } });
  if (!member) throw new GateError('not_found', 'This workspace has no such member.');
  return member;
}
