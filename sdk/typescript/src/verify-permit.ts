import { type JWTVerifyGetKey, createRemoteJWKSet, jwtVerify } from 'jose';
import { gateUrl } from './connection.js';
import { digest } from './digest.js';
import { VerificationError } from './errors.js';

export type PermitClaims = {
  /** The effect's id. */
  jti: string;
  /** The agent's id. */
  sub: string;
  exp: number;
  workspaceId: string;
  proposalId: string;
  operation: string;
  actionHash: string;
  argumentsHash: string;
};

export type PermitOptions = {
  /** The gate's public address. Default: COUNTERSIGN_URL. */
  url?: string | undefined;
  /** One gate signs for all its workspaces, and any of them can name an operation or an audience as yours does. */
  workspaceId: string;
  /** The operation's `audience`, or its name if it has none. */
  audience: string;
  /** What the service is being asked to do. It must be exactly `action.arguments`. */
  arguments: object;
  /** Records a permit's id, atomically. Returns false if it was there already. Ids may be forgotten after `expiresAt`. */
  useOnce: (id: string, expiresAt: Date) => boolean | Promise<boolean>;
};

const CLOCK_TOLERANCE_SECONDS = 5;
const keysByGate = new Map<string, JWTVerifyGetKey>();

/** For a target service: checks that the gate has just approved exactly this request, and that it is the first use. */
export async function verifyPermit(permit: string | undefined, options: PermitOptions): Promise<PermitClaims> {
  const issuer = gateUrl(options.url);
  // jose skips the check for an audience that is left out.
  if (!options.audience) throw new VerificationError('The audience to expect is missing.');
  if (!keysByGate.has(issuer)) keysByGate.set(issuer, createRemoteJWKSet(new URL('/.well-known/jwks.json', issuer)));

  const { payload: claims } = await jwtVerify<PermitClaims>(permit ?? '', keysByGate.get(issuer)!, {
    issuer,
    audience: options.audience,
    algorithms: ['EdDSA'],
    typ: 'countersign-permit+jwt',
    requiredClaims: ['exp', 'jti', 'workspaceId'],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  }).catch((cause: Error) => {
    throw new VerificationError(`This permit is not valid: ${cause.message}`, cause);
  });
  if (claims.workspaceId !== options.workspaceId) throw new VerificationError('This permit is from another workspace.');
  if (claims.argumentsHash !== digest(options.arguments))
    throw new VerificationError('This permit is for other arguments.');
  const expiresAt = new Date((claims.exp + CLOCK_TOLERANCE_SECONDS) * 1000);
  if (!(await options.useOnce(claims.jti, expiresAt))) throw new VerificationError('This permit has been used.');
  return claims;
}
