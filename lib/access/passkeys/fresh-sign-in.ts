import { GateError } from '@/lib/base/errors';

export const FRESH_MINUTES = 10;

export type SignIn = { id: string; signedInAt: Date };

export function isFresh({ signedInAt }: SignIn, now = new Date()): boolean {
  return now.getTime() - signedInAt.getTime() < FRESH_MINUTES * 60_000;
}

/** Otherwise a stolen cookie, or a browser left open, could give itself the passkey that a tier asks for. */
export function requireFresh(signIn: SignIn): void {
  if (isFresh(signIn)) return;
  throw new GateError('unauthenticated', `You signed in over ${FRESH_MINUTES} minutes ago. Sign in again first.`);
}
