import { createHmac, hash, hkdfSync, timingSafeEqual } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import { canonicalJson } from './canonical';
import type { Json } from './json';
import { settings } from './settings';
import { singleton } from './singleton';

/** An independent 256-bit key for one purpose, derived from COUNTERSIGN_SECRET. */
export function derivedKey(purpose: string): Buffer {
  return singleton(`key.${purpose}`, () =>
    Buffer.from(hkdfSync('sha256', settings().secret, 'countersign', purpose, 32)),
  );
}

function keyId(): string {
  return derivedKey('key id').toString('hex', 0, 6);
}

/** Encrypts to a compact JWE. `owner` names the row it belongs to, so that it cannot be moved to another. */
export function encrypt(value: Json, owner: string): Promise<string> {
  return new CompactEncrypt(Buffer.from(JSON.stringify(value)))
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM', kid: keyId(), owner })
    .encrypt(derivedKey('encryption'));
}

export async function decrypt<Value extends Json>(ciphertext: string, owner: string): Promise<Value> {
  const { plaintext, protectedHeader } = await compactDecrypt(ciphertext, ({ kid }) => {
    if (kid !== keyId()) throw new Error(`The secrets of ${owner} were encrypted under another COUNTERSIGN_SECRET`);
    return derivedKey('encryption');
  });
  if (protectedHeader.owner !== owner) throw new Error(`The secrets stored for ${owner} belong to something else`);
  return JSON.parse(Buffer.from(plaintext).toString()) as Value;
}

/** Stands in for a secret value. Keyed, so that a short secret cannot be guessed from it. */
export function keyedDigest(value: Json): string {
  return `hmac-sha256:${keyId()}:${createHmac('sha256', derivedKey('digest')).update(canonicalJson(value)).digest('hex')}`;
}

/** How agent keys and one-time links are stored. They are long and random, so a slow hash would add nothing. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}

export function sameToken(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(given)), Buffer.from(hashToken(expected)));
}
