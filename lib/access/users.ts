import { newId } from '@/lib/base/ids';
import type { User } from '@/lib/db/generated/client';
import type { Db } from '@/lib/db/transaction';

export type NewUser = Pick<User, 'email' | 'name' | 'passwordHash' | 'vouched'>;

/** The new user's id, or null if the email already has one, who is then left as they are. */
export async function createUser(db: Db, user: NewUser): Promise<string | null> {
  const id = newId('usr');
  const { count } = await db.user.createMany({ data: [{ id, ...user }], skipDuplicates: true });
  return count > 0 ? id : null;
}

/** Taken before a user joins a workspace and before their password is reset, so that the two cannot cross. */
export async function lockUser(db: Db, email: string): Promise<Pick<User, 'id' | 'vouched' | 'signedOutAt'> | null> {
  const [user] = await db.$queryRaw<Pick<User, 'id' | 'vouched' | 'signedOutAt'>[]>`
    SELECT id, vouched, signed_out_at AS "signedOutAt" FROM users WHERE email = ${email} FOR NO KEY UPDATE`;
  return user ?? null;
}

/** Past memberships count too: they can be restored. */
export async function belongsElsewhere(db: Db, userId: string, workspaceId: string): Promise<boolean> {
  return (await db.member.count({ where: { userId, workspaceId: { not: workspaceId } } })) > 0;
}
