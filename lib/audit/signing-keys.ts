import { createPrivateKey } from 'node:crypto';
import { type JWK, calculateJwkThumbprint, exportJWK, generateKeyPair } from 'jose';
import type { JsonObject } from '@/lib/base/json';
import { decrypt, encrypt } from '@/lib/base/keys';
import type { SigningKey } from '@/lib/db/generated/client';
import { type Db, acrossWorkspaces } from '@/lib/db/transaction';
import type { Signer } from './signature';

export type { Signer };

export const ALGORITHM = 'EdDSA';

export type KeyRecord = Pick<SigningKey, 'id' | 'publicJwk' | 'createdAt' | 'retiredAt'>;

/** The Ed25519 key that the gate signs with now. The first call ever makes it. */
export async function currentSigner(): Promise<Signer> {
  const row = await acrossWorkspaces(
    'signing keys',
    async (db) => (await findCurrent(db)) ?? (await lockCurrent(db)) ?? createKey(db),
  );
  const jwk = await decrypt<JsonObject>(row.encryptedJwk, row.id);
  return { kid: row.id, key: createPrivateKey({ format: 'jwk', key: jwk }) };
}

/** Every key that the gate has signed with, newest first. */
export function listKeys(): Promise<KeyRecord[]> {
  return acrossWorkspaces('signing keys', (db) =>
    db.signingKey.findMany({ omit: { encryptedJwk: true }, orderBy: { createdAt: 'desc' } }),
  );
}

/** The same, as a JWK Set. */
export async function publicKeys(): Promise<{ keys: JWK[] }> {
  return { keys: (await listKeys()).map(({ publicJwk }) => publicJwk as JWK) };
}

/** Makes a new current key. The old one's private half is erased, and its public half stays for what it signed. */
export function replaceKey(): Promise<{ kid: string; retired: string | null }> {
  return acrossWorkspaces('signing keys', async (db) => {
    const old = await lockCurrent(db);
    await db.$executeRaw`UPDATE signing_keys SET retired_at = clock_timestamp(), encrypted_jwk = '' WHERE retired_at IS NULL`;
    return { kid: (await createKey(db)).id, retired: old?.id ?? null };
  });
}

function findCurrent(db: Db): Promise<SigningKey | null> {
  return db.signingKey.findFirst({ where: { retiredAt: null } });
}

async function lockCurrent(db: Db): Promise<SigningKey | null> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('signing keys', 0))`;
  return findCurrent(db);
}

async function createKey(db: Db): Promise<SigningKey> {
  const pair = await generateKeyPair(ALGORITHM, { extractable: true });
  const publicJwk = await exportJWK(pair.publicKey);
  const id = await calculateJwkThumbprint(publicJwk);
  const encryptedJwk = await encrypt((await exportJWK(pair.privateKey)) as JsonObject, id);
  return db.signingKey.create({
    data: { id, publicJwk: { ...(publicJwk as JsonObject), kid: id, alg: ALGORITHM, use: 'sig' }, encryptedJwk },
  });
}
