// A second verifier, which follows docs/evidence.md and shares no code with the gate.
import assert from 'node:assert/strict';
import { createPublicKey, hash, verify } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

function jcs(value) {
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(jcs)}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${jcs(value[key])}`)}}`;
}

const sha256 = (data) => hash('sha256', data, 'buffer');
const digest = (value) => `sha256:${sha256(jcs(value)).toString('hex')}`;
const bytes = (text) => Buffer.from(text, 'base64url');

function assertSigned({ signature, ...rest }, jwks) {
  const key = createPublicKey({ format: 'jwk', key: jwks.keys.find(({ kid }) => kid === rest.kid) });
  assert(verify(null, Buffer.from(jcs(rest)), key, bytes(signature)), 'signature');
}

/** Returns the number of events. */
export function checkExport(text: string, jwks) {
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  let [link, count] = [null, 0];
  for (const [index, whole] of lines.entries()) {
    assert.equal(whole.kind === 'header', index === 0);
    assert.equal(whole.kind === 'end', index === lines.length - 1);
    if (whole.kind === 'header' || whole.kind === 'event') {
      const { hash: stated, ...line } = whole;
      assert(whole.kind === 'header' ? line.format === 1 : line.sequence === ++count);
      assert.equal(stated, digest({ previous: link, line }));
      link = stated;
    } else {
      assertSigned(whole, jwks);
      assert.deepEqual([whole.workspaceId, whole.sequence, whole.head], [lines[0].workspaceId, count, link]);
      link = digest(whole);
    }
  }
  return count;
}

/** Returns the number of passkey assertions. */
export function checkReceipt(receipt, jwks) {
  const { action, actionHash, approvals, decision } = receipt;
  assertSigned(receipt, jwks);
  assert.deepEqual([receipt.kind, receipt.format], ['receipt', 1]);
  if (action) assert.equal(digest(action), actionHash);
  assert(approvals.every((approval) => approval.actionHash === actionHash));
  const approvers = new Set(approvals.map(({ actorId }) => actorId));
  assert.deepEqual(approvers, new Set(receipt.approvedBy));
  assert(approvers.size >= decision.approvalsRequired);

  const withPasskey = approvals.filter(({ assertion }) => assertion || decision.thresholds.confirm === 'passkey');
  for (const { actorId, assertion } of withPasskey) {
    const ids = { workspaceId: receipt.workspace.id, proposalId: receipt.proposal.id, memberId: actorId };
    assertPasskey(assertion, { purpose: 'countersign.approve', ...ids, actionHash, nonce: assertion.challenge.nonce });
  }
  return withPasskey.length;
}

/** For a P-256 key. */
function assertPasskey({ origin, rpId, credential, response }, parts) {
  const [clientData, authenticatorData] = [response.clientDataJSON, response.authenticatorData].map(bytes);
  const client = JSON.parse(clientData.toString());
  assert.deepEqual([client.type, client.origin, bytes(client.challenge)], ['webauthn.get', origin, sha256(jcs(parts))]);
  assert.deepEqual([authenticatorData.subarray(0, 32), authenticatorData[32] & 0x05], [sha256(rpId), 0x05]);

  const cose = isoCBOR.decodeFirst(bytes(credential.publicKey));
  const [x, y] = [-2, -3].map((label) => Buffer.from(cose.get(label)).toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  assert(verify('sha256', Buffer.concat([authenticatorData, sha256(clientData)]), key, bytes(response.signature)));
}
