import type { AgentRef } from '@/lib/access/standing';
import { proposalTopic } from '@/lib/audit/record-event';
import { GateError } from '@/lib/base/errors';
import type { AgentLimits } from '@/lib/base/limits';
import { singleton } from '@/lib/base/singleton';
import { subscribe } from '@/lib/db/notices';
import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { noSuchProposal } from './load-proposal';
import { statusAt } from './status';

/** Only a lost notice waits this long. */
const POLL_MS = 15_000;

const waitsByAgent = singleton('waits', () => new Map<string, number>());

export type Waiter = (proposalId: string) => Promise<void>;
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
  if (seconds <= 0) return work(async () => {});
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
async function waitFor(agent: AgentRef, id: string, until: number, signal: AbortSignal | undefined): Promise<void> {
  let wake = (): void => {};
  const onNotice = (): void => wake();
  const unsubscribe = subscribe(proposalTopic(id), onNotice);
  signal?.addEventListener('abort', onNotice);
  try {
    while (!signal?.aborted && performance.now() < until) {
      // Armed before the look, so that a change committed during it is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const restMs = await inWorkspace(agent.workspaceId, 'none', (tx) => timeToWait(tx, id, agent.agentId));
      if (restMs === null) return;
      const timer = setTimeout(wake, Math.min(restMs + 1, POLL_MS, until - performance.now()));
      await woken;
      clearTimeout(timer);
    }
  } finally {
    unsubscribe();
    signal?.removeEventListener('abort', onNotice);
  }
}

/** How long until the clock alone changes anything; null if the next step is the agent's, or there is none. */
async function timeToWait(tx: Tx, id: string, agentId: string): Promise<number | null> {
  const proposal = await tx.db.proposal.findUnique({
    where: { id, agentId },
    select: {
      status: true,
      notBefore: true,
      expiresAt: true,
      executeOnApproval: true,
      runByAgent: true,
      successorDue: true,
      execution: { select: { status: true } },
    },
  });
  if (!proposal) throw noSuchProposal();
  const status = statusAt(proposal, tx.now);
  const msUntil = (time: Date): number => time.getTime() - tx.now.getTime();

  if (status === 'approved' && proposal.notBefore! > tx.now) return msUntil(proposal.notBefore!);
  if (status === 'pending' || (status === 'approved' && proposal.executeOnApproval)) return msUntil(proposal.expiresAt);
  const gateIsSending = !proposal.runByAgent && ['queued', 'running'].includes(proposal.execution?.status ?? '');
  return gateIsSending || proposal.successorDue ? Infinity : null;
}
