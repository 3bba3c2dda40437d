import type { AgentRef } from '@/lib/access/standing';
import { proposalTopic } from '@/lib/audit/record-event';
import { onDrain, phase } from '@/lib/base/drain';
import { GateError } from '@/lib/base/errors';
import type { AgentLimits } from '@/lib/base/limits';
import { singleton } from '@/lib/base/singleton';
import type { Proposal } from '@/lib/db/generated/client';
import { subscribe } from '@/lib/db/notices';
import { select } from '@/lib/db/rows';
import { type Tx, inWorkspaceEagerly } from '@/lib/db/transaction';
import { noSuchProposal } from './load-proposal';
import type { FullProposal } from './public-form';
import { readFull } from './read-proposals';
import { statusAt } from './status';

/** Only a lost notice waits this long. */
const POLL_MS = 15_000;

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
      const look = await inWorkspaceEagerly(
        agent.workspaceId,
        'none',
        async (tx) => (await timeToWait(tx, id, agent.agentId)) ?? readFull(tx, id),
      );
      if (typeof look !== 'number') return look;
      const timer = setTimeout(wake, Math.min(look + 1, POLL_MS, until - performance.now()));
      await woken;
      clearTimeout(timer);
    }
    return null;
  } finally {
    unsubscribe();
    stopHearingDrain();
    signal?.removeEventListener('abort', onNotice);
  }
}

/** How long until the clock alone changes anything; null if the next step is the agent's, or there is none. */
async function timeToWait(tx: Tx, id: string, agentId: string): Promise<number | null> {
  type Waiting = Pick<Proposal, 'status' | 'notBefore' | 'expiresAt' | 'executeOnApproval'> & { gateIsAtWork: boolean };
  const [proposal] = await select<Waiting>(tx)`
    SELECT status, not_before AS "notBefore", expires_at AS "expiresAt", execute_on_approval AS "executeOnApproval",
      successor_due OR NOT run_by_agent AND (SELECT status FROM executions WHERE proposal_id = p.id) IN ('queued', 'running')
        AS "gateIsAtWork"
    FROM proposals p WHERE id = ${id} AND agent_id = ${agentId}`;
  if (!proposal) throw noSuchProposal();
  const status = statusAt(proposal, tx.now);
  const msUntil = (time: Date): number => time.getTime() - tx.now.getTime();

  if (status === 'approved' && proposal.notBefore! > tx.now) return msUntil(proposal.notBefore!);
  if (status === 'pending' || (status === 'approved' && proposal.executeOnApproval)) return msUntil(proposal.expiresAt);
  return proposal.gateIsAtWork ? Infinity : null;
}
