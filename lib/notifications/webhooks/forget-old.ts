import { after, durationMs } from '@/lib/base/duration';
import { acrossWorkspaces, inWorkspace } from '@/lib/db/transaction';

const KEPT_MS = durationMs('30d');

export async function forgetOldDeliveries(): Promise<void> {
  const due = await acrossWorkspaces(
    'due work',
    (db) => db.$queryRaw<{ workspaceId: string }[]>`
      SELECT DISTINCT workspace_id AS "workspaceId" FROM webhook_deliveries
      WHERE due_at IS NULL AND created_at < now() - make_interval(secs => ${KEPT_MS / 1000})`,
  );
  for (const { workspaceId } of due) {
    await inWorkspace(workspaceId, 'none', (tx) =>
      tx.db.webhookDelivery.deleteMany({ where: { dueAt: null, createdAt: { lt: after(tx.now, -KEPT_MS) } } }),
    );
  }
}
