import type { NoticeSettings } from '@/lib/db/generated/client';
import type { Tx } from '@/lib/db/transaction';
import type { Audience } from './audience';

/** Someone who has not joined is left out: nothing has shown yet that their address is right. */
export async function loadAudience(tx: Tx, settings: NoticeSettings): Promise<Audience> {
  const members = await tx.db.member.findMany({
    where: { active: true, userId: { not: null } },
    orderBy: { name: 'asc' },
  });
  const preferences = await tx.db.noticePreference.findMany();
  const muted = new Map(preferences.map((preference) => [preference.memberId, preference.muted]));
  return {
    members: members.map((member) => ({ ...member, muted: muted.get(member.id) ?? [] })),
    escalateTo: settings.escalateTo,
    mail: settings.mailUrl !== null,
    slack: settings.encryptedSlackUrl !== null,
  };
}
