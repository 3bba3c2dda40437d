import { SignJWT } from 'jose';
import type { Action } from '@/lib/action/action';
import { ALGORITHM, type Signer } from '@/lib/audit/signing-keys';
import { digest } from '@/lib/base/canonical';
import { after } from '@/lib/base/duration';
import { settings } from '@/lib/base/settings';

const LIFETIME = '60s';

export type Permit = {
  proposalId: string;
  effectId: string;
  actionHash: string;
  action: Action;
  audience: string;
  issuedAt: Date;
};

/** Proof, for a target service, that this agent may carry out this action now. The service uses `jti` once. */
export function signPermit({ kid, key }: Signer, permit: Permit): Promise<string> {
  const { proposalId, actionHash, action, issuedAt } = permit;
  const { workspaceId, operation } = action;
  return new SignJWT({
    actionHash,
    proposalId,
    workspaceId,
    operation: operation.name,
    argumentsHash: digest(action.arguments),
  })
    .setProtectedHeader({ alg: ALGORITHM, kid, typ: 'countersign-permit+jwt' })
    .setIssuer(settings().url)
    .setSubject(action.agentId)
    .setAudience(permit.audience)
    .setJti(permit.effectId)
    .setIssuedAt(issuedAt)
    .setExpirationTime(after(issuedAt, LIFETIME))
    .sign(key);
}
