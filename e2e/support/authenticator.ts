import { generateKeyPairSync, hash, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

const [PRESENT, VERIFIED, HAS_CREDENTIAL] = [0x01, 0x04, 0x40];

const sha256 = (data: string | Buffer) => hash('sha256', data, 'buffer');
const encode = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64url');

/** A WebAuthn device in software, for the answers that a browser's would not give. Like a synced passkey, it counts 0. */
export function createAuthenticator(gateOrigin: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const rawId = randomBytes(16);
  const id = encode(rawId);

  function begin(type, challenge, flags, { origin = gateOrigin, verified = true, counter = 0 }) {
    const state = Buffer.from([flags | PRESENT | (verified ? VERIFIED : 0), 0, 0, 0, counter]);
    return {
      clientData: Buffer.from(JSON.stringify({ type, challenge, origin })),
      authData: Buffer.concat([sha256(new URL(gateOrigin).hostname), state]),
    };
  }

  return {
    id,
    create({ nonce, options }, quirks = {}) {
      const { clientData, authData } = begin('webauthn.create', options.challenge, HAS_CREDENTIAL, quirks);
      const { x, y } = publicKey.export({ format: 'jwk' });
      const point = [x, y].map((part) => Buffer.from(part!, 'base64url'));
      const coseKey = new Map([1, 3, -1, -2, -3].map((label, index) => [label, [2, -7, 1, ...point][index]]));
      const credential = [Buffer.alloc(16), Buffer.from([0, rawId.length]), rawId, isoCBOR.encode(coseKey)];
      const attestation = { fmt: 'none', attStmt: new Map(), authData: Buffer.concat([authData, ...credential]) };
      const attestationObject = encode(isoCBOR.encode(new Map(Object.entries(attestation))));
      return { nonce, id, response: { clientDataJSON: encode(clientData), attestationObject } };
    },
    get({ nonce, options }, quirks = {}) {
      const { clientData, authData } = begin('webauthn.get', options.challenge, 0, quirks);
      const signature = encode(sign('sha256', Buffer.concat([authData, sha256(clientData)]), privateKey));
      return {
        nonce,
        id,
        response: { clientDataJSON: encode(clientData), authenticatorData: encode(authData), signature },
      };
    },
  };
}
