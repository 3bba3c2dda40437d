import { type KeyObject, createPublicKey, sign, verify } from 'node:crypto';
import { canonicalJson } from '@/lib/base/canonical';
import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';
import { Fault, quote } from './fault';

export type Signer = { kid: string; key: KeyObject };

export type Signed<Document> = Document & { kid: string; signature: string };

/** Public keys by their id. */
export type KeySet = ReadonlyMap<string, KeyObject>;

/** Ed25519 over the canonical form of every field but `signature`. */
export function signDocument<const Document extends object>(
  { kid, key }: Signer,
  document: Document,
): Signed<Document> {
  const covered = { ...document, kid };
  return { ...covered, signature: sign(null, Buffer.from(canonicalJson(covered)), key).toString('base64url') };
}

export function signatureHolds({ signature, ...covered }: JsonObject, keys: KeySet): boolean {
  const key = typeof covered.kid === 'string' && keys.get(covered.kid);
  if (!key) {
    throw new Fault(
      `its kid ${quote(covered.kid)} is not among the keys. It was changed, or the keys are older or another gate's`,
    );
  }
  if (typeof signature !== 'string') return false;
  const bytes = Buffer.from(signature, 'base64url');
  // Decoding forgives stray characters and spare bits, which would give one signature many spellings.
  return bytes.toString('base64url') === signature && verify(null, Buffer.from(canonicalJson(covered)), key, bytes);
}

export function readKeySet(jwks: Json): KeySet {
  const listed = isJsonObject(jwks) && Array.isArray(jwks.keys) ? jwks.keys.filter(isJsonObject) : [];
  const keys = listed.filter(({ kid, crv }) => typeof kid === 'string' && crv === 'Ed25519');
  if (keys.length === 0) throw new Fault("it holds no Ed25519 key. Save the gate's /.well-known/jwks.json");
  return new Map(keys.map((jwk) => [String(jwk.kid), publicKey(jwk)]));
}

function publicKey(jwk: JsonObject): KeyObject {
  try {
    return createPublicKey({ format: 'jwk', key: jwk });
  } catch {
    throw new Fault(`the key ${quote(jwk.kid)} is damaged`);
  }
}
