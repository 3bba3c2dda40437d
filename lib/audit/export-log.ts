import { type Tx, inWorkspace } from '@/lib/db/transaction';
import { type EventRow, type Line, eventLine, formatLine, headerOf, linkAfter } from './chain';
import { latestCheckpoint, presentCheckpoint } from './checkpoints';
import { sealUpToNow } from './seal';
import { signDocument } from './signature';
import { currentSigner } from './signing-keys';

/** Small enough that a page is garbage before it would be moved to the heap's old space. */
const PAGE_EVENTS = 250;

/** A workspace's whole log, sealed up to now, as JSON Lines. No transaction stays open while a slow reader catches up. */
export async function* exportLog(workspaceId: string): AsyncGenerator<string> {
  const header = headerOf(workspaceId);
  yield formatLine(header);

  await sealUpToNow(workspaceId);
  const { last, now } = await inWorkspace(workspaceId, 'none', async (tx) => ({
    last: await latestCheckpoint(tx),
    now: tx.now,
  }));
  const sequence = last?.sequence ?? 0;
  for (let done = 0; done < sequence; done += PAGE_EVENTS) {
    const lines = await inWorkspace(workspaceId, 'none', (tx) =>
      readLines(tx, done, Math.min(done + PAGE_EVENTS, sequence)),
    );
    yield lines.map(formatLine).join('');
  }

  const end = { kind: 'end', workspaceId, sequence, head: linkAfter(last ?? header), at: now.toISOString() } as const;
  yield formatLine(signDocument(await currentSigner(), end));
}

/** Each event as it is stored now, beside the hash that it was sealed with: a change in the database shows in `verify`. */
async function readLines(tx: Tx, after: number, upTo: number): Promise<Line[]> {
  const events = await tx.db.$queryRaw<(EventRow & { sequence: bigint; hash: string })[]>`
    SELECT s.sequence, s.hash, e.id, e.at, e.type, e.actor_kind AS "actorKind", e.actor_id AS "actorId",
      e.proposal_id AS "proposalId", e.data
    FROM seals s CROSS JOIN LATERAL (SELECT * FROM events WHERE id = s.event_id LIMIT 1) e
    WHERE s.workspace_id = ${tx.workspace.id} AND s.sequence > ${after} AND s.sequence <= ${upTo} ORDER BY s.sequence`;
  const rows = await tx.db.checkpoint.findMany({ where: { sequence: { gt: after, lte: upTo } } });
  const checkpoints = new Map(rows.map((row) => [row.sequence, presentCheckpoint(row)]));
  return events.flatMap((row): Line[] => {
    const event = { ...eventLine(Number(row.sequence), row), hash: row.hash };
    const checkpoint = checkpoints.get(row.sequence);
    return checkpoint ? [event, checkpoint] : [event];
  });
}
