import { formatSpan } from '@/components/ui/format';

export const span = (seconds: number | null): string =>
  seconds === null ? '–' : seconds < 1 ? 'under 1s' : formatSpan(seconds * 1000);

export const share = (part: number, whole: number): string =>
  whole === 0 ? '–' : `${Math.round((100 * part) / whole)}%`;

const causes: Record<string, string> = {
  denied: 'Denied by policy',
  no_eligible_approvers: 'Too few could approve',
  rejected: 'Rejected by a reviewer',
  expired: 'Expired',
  blocked: 'Blocked before sending',
  action_mismatch: 'Not the approved action',
  condition_failed: 'A condition did not hold',
  forbidden: 'No grant',
};

export function causeInWords(cause: string): string {
  return causes[cause] ?? cause.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}
