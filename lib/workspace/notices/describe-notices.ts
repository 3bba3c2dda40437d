import type { Tx } from '@/lib/db/transaction';
import { type NoticeFields, noticesSchema } from './fields';

/** The settings as a file has them, less their secrets. */
export async function describeNotices(tx: Tx): Promise<NoticeFields> {
  const stored = await tx.db.noticeSettings.findFirst();
  if (!stored) return noticesSchema.parse({});
  const { mailUrl: url, mailFrom: from, escalateAfter: after } = stored;
  const further = await tx.db.member.findMany({
    where: { id: { in: stored.escalateTo }, active: true },
    orderBy: { id: 'asc' },
  });
  return {
    ...(url && from && { mail: { url, from } }),
    ...(stored.encryptedSlackUrl && { slack: {} }),
    remindBefore: stored.remindBefore ?? 'never',
    ...(after && further.length > 0 && { escalate: { after, to: further.map(({ email }) => email) } }),
  };
}
