import type { AgentRef } from '@/lib/access/standing';
import { proposalTopic } from '@/lib/audit/record-event';
import { onDrain, phase } from '@/lib/base/drain';
import { GateError } from '@/lib/base/errors';
import type { AgentLimits } from '@/lib/base/limits';
import { singleton } from '@/lib/base/singleton';
import { subscribe } from '@/lib/db/notices';
import { inWorkspaceEagerly } from '@/lib/db/transaction';
import { noSuchProposal } from './load-proposal';
import type { FullProposal } from './public-form';
import { readFull } from './read-proposals';
import { statusAt } from './status';
import { type WaitState, pollForChange, readWaitStates } from './wait-state';

const waitsByAgent = singleton('waits', () => new Map<string, number>());

/** Gives the proposal as it was when the wait ended, or null if the time ran out first. */
export type Waiter = (proposalId: string) => Promise<FullProposal | null>;
export type Patience = { seconds: number; signal?: AbortSignal };

/**
 * Gives `work` a way to wait while the next step is someone else's; all its waits together last `seconds` at most.
 * The agent's limit is checked before `work` starts, so that a refusal never follows a change.
 */
export async function withWaiter<T>(
  agent: AgentRef & { limits: AgentLimits },
  { seconds, signal }: Patience,
  work: (wait: Waiter) => Promise<T>,
): Promise<T> {
  if (seconds <= 0) return work(async () => null);
  const { agentId, limits } = agent;
  const held = waitsByAgent.get(agentId) ?? 0;
  if (held >= limits.waits) {
    const detail = `This agent already has ${held} requests waiting, which is its limit. Retry without wait, or later.`;
    throw new GateError('rate_limited', detail, { retryAfterSeconds: 5 });
  }
  waitsByAgent.set(agentId, held + 1);
  const until = performance.now() + seconds * 1000;
  try {
    return await work((proposalId) => waitFor(agent, proposalId, until, signal));
  } finally {
    const left = waitsByAgent.get(agentId)! - 1;
    if (left === 0) waitsByAgent.delete(agentId);
    else waitsByAgent.set(agentId, left);
  }
}

/** Holds no connection between looks. */
async function waitFor(
  agent: AgentRef,
  id: string,
  until: number,
  signal: AbortSignal | undefined,
): Promise<FullProposal | null> {
  let wake = (): void => {};
  const onNotice = (): void => wake();
  const unsubscribe = subscribe(proposalTopic(id), onNotice);
  const stopHearingDrain = onDrain(onNotice);
  signal?.addEventListener('abort', onNotice);
  try {
    while (!signal?.aborted && phase() !== 'draining' && performance.now() < until) {
      // Armed before the look, so that a change committed during it is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const look = await inWorkspaceEagerly(agent.workspaceId, 'none', async (tx) => {
        const [seen] = await readWaitStates(tx, [id]);
        if (seen?.agentId !== agent.agentId) throw noSuchProposal();
        const ms = timeToWait(seen, tx.now);
        return ms === null ? readFull(tx, id) : { seen, ms };
      });
      if (!('seen' in look)) return look;
      const timer = setTimeout(wake, Math.min(look.ms + 1, until - performance.now()));
      const stopPolling = pollForChange({ workspaceId: agent.workspaceId, seen: look.seen, onChange: wake });
      await woken;
      clearTimeout(timer);
      stopPolling();
    }
    return null;
  } finally {
    unsubscribe();
    stopHearingDrain();
    signal?.removeEventListener('abort', onNotice);
  }
}

/** How long until the clock alone changes anything; null if the next step is the agent's, or there is none. */
function timeToWait(proposal: WaitState, now: Date): number | null {
  const status = statusAt(proposal, now);
  const msUntil = (time: Date): number => time.getTime() - now.getTime();

  if (status === 'approved' && proposal.notBefore! > now) return msUntil(proposal.notBefore!);
  if (status === 'pending' || (status === 'approved' && proposal.executeOnApproval)) return msUntil(proposal.expiresAt);
  return proposal.gateIsAtWork ? Infinity : null;
}
