import { isAnnounced, proposalTopic, recordEvent } from '@/lib/audit/record-event';
import { limits } from '@/lib/base/limits';
import type { SqlTx } from '@/lib/db/sql-tx';
import type { Change, ProposalState, State } from '../transitions/state';
import { tables } from './tables';
import { writeChanges } from './write-changes';

/** What a waiter in this process is told of a commit. */
export type News = { proposal: ProposalState; slug: string; now: Date };

/** Has what the transitions caused written as the transaction commits. */
export async function commit(tx: SqlTx, state: State): Promise<void> {
  if (state.changes.some(holdsLargeText)) {
    // A large result goes into three tables. They are written in turn, so that other requests get theirs.
    for (const { name } of tables)
      await writeChanges(
        tx,
        state.changes.filter(({ table }) => table === name),
      );
  } else for (const change of state.changes) tx.batch(writeChanges, change);
  for (const event of state.events) recordEvent(tx, event);
  for (const { proposalId } of state.events.filter(isAnnounced)) {
    const news: News = { proposal: state.proposals.get(proposalId)!, slug: state.workspace.slug, now: state.now };
    tx.announce(proposalTopic(proposalId), news);
  }
}

function holdsLargeText({ row }: Change): boolean {
  const { result, reply } = row as Record<string, unknown>;
  return [result, reply].some((text) => typeof text === 'string' && text.length > limits.requestBytes);
}
