import type { MemberRef } from '@/lib/access/standing';
import { deactivateOperation } from '@/lib/operations/save-operations';
import { type Changed, changeAuthority } from '../change-authority';

/** Deactivates an operation or discards a draft. Its versions stay. */
export function removeOperation(member: MemberRef, name: string): Promise<Changed> {
  return changeAuthority(member, async (tx, admin) => {
    await deactivateOperation(tx, name, admin);
  });
}
