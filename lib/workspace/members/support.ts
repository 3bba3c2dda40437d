import type { Role } from '@/lib/access/standing';
import { durationMs, positiveDurationSchema } from '@/lib/base/duration';
import { fieldsError } from '@/lib/base/errors';

export const supportPeriodSchema = positiveDurationSchema.pipe(
  positiveDurationSchema.refine((period) => durationMs(period) <= durationMs('30d'), 'Support lasts 30 days at most'),
);

/** An admin could lift their own time limit. */
export function requireSupportRole(role: Role): void {
  if (role !== 'admin') return;
  throw fieldsError('invalid_request', [{ path: 'role', message: 'Someone admitted for support cannot be an admin' }]);
}
