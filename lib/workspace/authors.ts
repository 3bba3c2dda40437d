import type { Tx } from '@/lib/db/transaction';

/** Who wrote a version. Null stands for the operator. */
export type Author = { kind: 'member' | 'agent'; name: string } | null;

export async function withAuthors<Row extends { authorId: string | null }>(
  tx: Tx,
  rows: Row[],
): Promise<(Row & { author: Author })[]> {
  const query = {
    where: { id: { in: rows.flatMap(({ authorId }) => authorId ?? []) } },
    select: { id: true, name: true },
  };
  const authors = new Map<string | null, Author>();
  for (const { id, name } of await tx.db.member.findMany(query)) authors.set(id, { kind: 'member', name });
  for (const { id, name } of await tx.db.agent.findMany(query)) authors.set(id, { kind: 'agent', name });
  return rows.map((row) => ({ ...row, author: authors.get(row.authorId) ?? null }));
}
