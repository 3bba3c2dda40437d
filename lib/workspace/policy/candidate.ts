import type { MemberRef } from '@/lib/access/standing';
import { GateError } from '@/lib/base/errors';
import type { Tx } from '@/lib/db/transaction';
import { loadPolicy } from '@/lib/policy/versions';
import { type Draft, findDraft } from './drafts';

/** What may be published: the admin's draft, or an earlier version to roll back to. */
export type Source = 'draft' | number;

export async function loadCandidate(tx: Tx, member: MemberRef, source: Source): Promise<Draft> {
  if (source !== 'draft')
    return { baseVersion: tx.workspace.policyVersion, policy: (await loadPolicy(tx, source)).policy };
  const draft = await findDraft(tx, member);
  if (!draft) throw new GateError('not_found', 'You have no draft. It may have been published or discarded already.');
  return draft;
}

export function requireInForce({ workspace: { policyVersion } }: Tx, version: number): void {
  if (version === policyVersion) return;
  throw new GateError(
    'conflict',
    `Version ${policyVersion} was published in the meantime, and nothing has been overwritten. Reload to see it.`,
  );
}
