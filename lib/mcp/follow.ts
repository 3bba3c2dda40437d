import type { AgentRef } from '@/lib/access/standing';
import type { ShortProposal } from '@/lib/proposals/public-form';
import { getProposal, getShortProposal } from '@/lib/proposals/read-proposals';
import type { Waiter } from '@/lib/proposals/wait';

/** Where a call stands. `editedArguments` is set if a reviewer changed them on the way. */
export type Followed = { proposal: ShortProposal; editedArguments: object | null };

/** The proposal or its latest successor, after whatever waiting `wait` allows. */
export async function follow(agent: AgentRef, firstId: string, wait?: Waiter): Promise<Followed> {
  let edited = false;
  for (let id = firstId; ;) {
    await wait?.(id);
    const proposal = await getShortProposal(agent, id);
    edited ||= proposal.editedBy !== null;
    if (!proposal.ended?.successorId) {
      const action = edited ? (await getProposal(agent, id)).action : null;
      return { proposal, editedArguments: action?.arguments ?? null };
    }
    id = proposal.ended.successorId;
  }
}
