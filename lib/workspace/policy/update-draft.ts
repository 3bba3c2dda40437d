import type { MemberRef } from '@/lib/access/standing';
import { merge } from '@/lib/policy/changes';
import { loadPolicy } from '@/lib/policy/versions';
import { requireInForce } from './candidate';
import { reviseDraft } from './drafts';

/** Carries the admin's changes over to a version that was published after they began. */
export function updateDraft(member: MemberRef, onto: number, prefer: 'mine' | 'theirs'): Promise<void> {
  return reviseDraft(member, async (draft, tx) => {
    requireInForce(tx, onto);
    const [base, theirs] = [await loadPolicy(tx, draft.baseVersion), await loadPolicy(tx)];
    return { baseVersion: onto, policy: merge(base.policy, draft.policy, theirs.policy, prefer) };
  });
}
