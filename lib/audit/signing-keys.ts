import { type JWK, calculateJwkThumbprint, exportJWK, generateKeyPair, importJWK } from 'jose';
import type { JsonObject } from '@/lib/base/json';
import { decrypt, encrypt } from '@/lib/base/keys';
import type { SigningKey } from '@/lib/db/generated/client';
import { type Db, acrossWorkspaces } from '@/lib/db/transaction';

export const ALGORITHM = 'EdDSA';

export type Signer = { kid: string; key: CryptoKey | Uint8Array };

/** The Ed25519 key that the gate signs with now. The first call ever makes it. */
export async function currentSigner(): Promise<Signer> {
  const row = await acrossWorkspaces('signing keys', async (db) => (await findCurrent(db)) ?? createFirst(db));
  return { kid: row.id, key: await importJWK(await decrypt<JsonObject>(row.encryptedJwk, row.id), ALGORITHM) };
}

/** Every public key that the gate has signed with, as a JWK Set. */
export async function publicKeys(): Promise<{ keys: JWK[] }> {
  const rows = await acrossWorkspaces('signing keys', (db) =>
    db.signingKey.findMany({ orderBy: { createdAt: 'desc' } }),
  );
  return { keys: rows.map(({ publicJwk }) => publicJwk as JWK) };
}

function findCurrent(db: Db): Promise<SigningKey | null> {
  return db.signingKey.findFirst({ where: { retiredAt: null } });
}

async function createFirst(db: Db): Promise<SigningKey> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('signing keys', 0))`;
  const madeMeanwhile = await findCurrent(db);
  if (madeMeanwhile) return madeMeanwhile;

  const pair = await generateKeyPair(ALGORITHM, { extractable: true });
  const publicJwk = await exportJWK(pair.publicKey);
  const id = await calculateJwkThumbprint(publicJwk);
  const encryptedJwk = await encrypt((await exportJWK(pair.privateKey)) as JsonObject, id);
  return db.signingKey.create({
    data: { id, publicJwk: { ...(publicJwk as JsonObject), kid: id, alg: ALGORITHM, use: 'sig' }, encryptedJwk },
  });
}
