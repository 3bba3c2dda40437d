import { isGateError } from '@/lib/base/errors';
import { type Looking, type Target, TargetError } from './connector';

const TIMED_OUT = 'The target did not answer in time';

const causes: Record<string, string> = {
  // The MCP client's own time-out.
  REQUEST_TIMEOUT: TIMED_OUT,
  ECONNREFUSED: 'The target refused the connection',
  ECONNRESET: 'The target dropped the connection',
  EPIPE: 'The target dropped the connection',
  ENOTFOUND: "The target's host name was not found",
  EAI_AGAIN: "The target's host name could not be looked up",
};

/** Why a call failed, in the gate's words. A library's message may quote the target, so it is never used. */
export function describeFailure(error: unknown, signal: AbortSignal): string {
  if (error instanceof TargetError) return error.message;
  if (isGateError(error, 'too_large')) return "The target's reply was too large: over 16 MiB";
  if (signal.aborted) return TIMED_OUT;
  const { code, cause, status } = (error ?? {}) as { code?: unknown; cause?: unknown; status?: unknown };
  if (status === 401) return 'The target answered 401. An admin must check the credentials, or press Connect';
  if (typeof code === 'string' && /CERT|TLS|SSL|SIGNATURE/.test(code)) return 'No trusted TLS connection could be made';
  return causes[String(code)] ?? (cause ? describeFailure(cause, signal) : 'The exchange with the target failed');
}

/** For a look-up: whatever went wrong, as an error that an agent may read. */
export function asTargetError(error: unknown, signal: AbortSignal): Error {
  if (error instanceof TargetError || isGateError(error)) return error;
  return new TargetError(describeFailure(error, signal), error instanceof Error ? error.message : null);
}

export const TOO_LATE = 'The time to send had passed';

export function requireInTime(sendBy: number): void {
  if (performance.now() > sendBy) throw new TargetError(TOO_LATE);
}

/** Stops waiting when the signal fires, for a library that takes no signal. */
export function until<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason as Error);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** The time-out for one call within a look-up. */
export function callSignal({ timeoutMs }: Target, { msLeft }: Looking): AbortSignal {
  return AbortSignal.timeout(Math.min(timeoutMs, msLeft()));
}
