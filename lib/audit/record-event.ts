import { newId } from '@/lib/base/ids';
import type { JsonObject } from '@/lib/base/json';
import { insertRow } from '@/lib/db/rows';
import type { Tx } from '@/lib/db/transaction';
import { type JobKind, enqueue } from '@/lib/jobs/queue';

/** Who did something. It comes from authentication, never from a request's body. */
export type Actor = { kind: 'member' | 'agent'; id: string } | { kind: 'operator' | 'gate'; id: null };

export const theGate: Actor = { kind: 'gate', id: null };
export const theOperator: Actor = { kind: 'operator', id: null };

export type NewEvent = {
  /** `subject.verb`, such as `proposal.approved`. */
  type: string;
  actor: Actor;
  proposalId?: string;
  /** Ids, digests, what policy required and members' comments. Never arguments or a target's data. */
  data?: JsonObject;
};

export type ListenerJob = JobKind<{ eventId: string }>;

/** Topics for `subscribe`: one proposal changed; any proposal in a workspace changed. */
export const proposalTopic = (proposalId: string): string => `proposal:${proposalId}`;
export const workspaceTopic = (workspaceId: string): string => `workspace:${workspaceId}`;

/**
 * Writes the event with the caller's transaction. A change to a proposal, approval or execution also wakes waiters
 * and listeners; a single effect's progress does not, since an action may have 10,000.
 */
export function recordEvent(tx: Tx, { type, actor, proposalId, data = {} }: NewEvent): void {
  const id = newId('evt');
  const workspaceId = tx.workspace.id;
  insertRow(tx, 'events', {
    id,
    workspaceId,
    at: tx.now,
    type,
    actorKind: actor.kind,
    actorId: actor.id,
    proposalId: proposalId ?? null,
    data,
  });
  if (!proposalId || !/^(proposal|approval|execution)\./.test(type)) return;
  tx.announce(proposalTopic(proposalId), workspaceTopic(workspaceId));
  for (const kind of tx.workspace.listeners) enqueue(tx, { kind }, { eventId: id });
}

/** Starts or stops queueing this job with every event about a proposal. Needs the exclusive authority lock. */
export async function setListening(tx: Tx, { kind }: ListenerJob, listening: boolean): Promise<void> {
  if (tx.workspace.listeners.includes(kind) === listening) return;
  const listeners = [...tx.workspace.listeners.filter((other) => other !== kind), ...(listening ? [kind] : [])];
  await tx.db.workspace.update({ where: { id: tx.workspace.id }, data: { listeners } });
  tx.workspace.listeners = listeners;
}
