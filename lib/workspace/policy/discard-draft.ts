import type { MemberRef } from '@/lib/access/standing';
import { loadPolicy } from '@/lib/policy/versions';
import { requireSeen, reviseDraft } from './drafts';

export function discardDraft(member: MemberRef, seen: string): Promise<void> {
  return reviseDraft(member, async ({ policy }, tx) => {
    requireSeen(policy, seen, 'Your draft');
    return { baseVersion: tx.workspace.policyVersion, policy: (await loadPolicy(tx)).policy };
  });
}
