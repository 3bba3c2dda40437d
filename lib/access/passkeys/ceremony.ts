import { isIP } from 'node:net';
import type { AuthenticatorTransportFuture } from '@simplewebauthn/server';
import { after } from '@/lib/base/duration';
import { GateError } from '@/lib/base/errors';
import { newToken } from '@/lib/base/ids';
import { settings } from '@/lib/base/settings';
import type { Db } from '@/lib/db/transaction';

export const CEREMONY_MS = 5 * 60_000;
const MOST_OPEN_NONCES = 50;

/** What the browser is given to sign. It sends the nonce back beside the authenticator's answer. */
export type Ceremony<Options> = { nonce: string; options: Options };

export function relyingParty(): { origin: string; rpId: string } {
  const { origin, hostname } = new URL(settings().url);
  if (isIP(hostname.replace(/^\[|\]$/g, ''))) {
    throw new GateError('conflict', 'Passkeys need a host name, and COUNTERSIGN_URL on this gate is an IP address.');
  }
  return { origin, rpId: hostname };
}

/** A user has a bounded number open, so that ceremonies which were never finished do not pile up. */
export async function issueNonce(db: Db, userId: string, now: Date): Promise<string> {
  await db.$executeRaw`
    DELETE FROM passkey_nonces WHERE nonce IN (
      SELECT nonce FROM passkey_nonces WHERE user_id = ${userId} ORDER BY expires_at DESC OFFSET ${MOST_OPEN_NONCES})`;
  const nonce = newToken();
  await db.passkeyNonce.create({ data: { nonce, userId, expiresAt: after(now, CEREMONY_MS) } });
  return nonce;
}

/** True once only, in the caller's transaction. */
export async function spendNonce(db: Db, userId: string, nonce: string, now: Date): Promise<boolean> {
  const { count } = await db.passkeyNonce.deleteMany({ where: { nonce, userId, expiresAt: { gt: now } } });
  return count > 0;
}

export async function credentialsOf(
  db: Db,
  userId: string,
): Promise<{ id: string; transports: AuthenticatorTransportFuture[] }[]> {
  const passkeys = await db.passkey.findMany({ where: { userId } });
  return passkeys.map(({ id, transports }) => ({ id, transports: transports as AuthenticatorTransportFuture[] }));
}
