import type { MemberRef } from '@/lib/access/standing';
import { listOperations } from '@/lib/operations/load-operation';
import { readAsAdmin } from './change-authority';

/** The scopes that a grant could usefully name. */
export function listScopes(member: MemberRef): Promise<string[]> {
  return readAsAdmin(member, async (tx) => {
    const operations = await listOperations(tx);
    return [...new Set(operations.map(({ definition }) => definition.scope))].sort();
  });
}
