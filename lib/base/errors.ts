/** Every code that the gate refuses with, and its HTTP status. Codes are public: add, never rename. */
export const errorStatuses = {
  invalid_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  paused: 403,
  not_found: 404,
  unknown_operation: 404,
  proposal_pending: 409,
  proposal_approved: 409,
  proposal_consumed: 409,
  proposal_expired: 409,
  proposal_rejected: 409,
  proposal_denied: 409,
  proposal_revoked: 409,
  too_early: 409,
  action_mismatch: 409,
  resource_changed: 409,
  previously_rejected: 409,
  already_reported: 409,
  not_settled: 409,
  outcome_unknown: 409,
  possible_repeat: 409,
  cannot_undo: 409,
  conflict: 409,
  precondition_failed: 412,
  too_large: 413,
  invalid_arguments: 422,
  condition_failed: 422,
  nothing_to_do: 422,
  cannot_resolve: 422,
  idempotency_key_reused: 422,
  invalid_workspace: 422,
  confirmation_failed: 422,
  rate_limited: 429,
  internal_error: 500,
  target_unavailable: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof errorStatuses;

/** One mistake in some input. `path` reads like `operations[0].request.path`. */
export type FieldError = { path: string; message: string };

export type ErrorExtras = {
  errors?: FieldError[];
  /** The API attaches this proposal, in its short form. */
  proposalId?: string;
  retryAfterSeconds?: number;
  /** On `target_unavailable`: the target asked the gate to slow down, and perhaps said for how long. */
  rateLimited?: true;
  retryAfterMs?: number;
  /** The target's own words, not masked. Only an admin's trial reads them. */
  said?: string;
  /** The message holds no argument and nothing of a target's, so the log may have it. */
  mayBeLogged?: true;
};

/** A refusal that is safe to show to whoever asked. The message says what to do next. */
export class GateError extends Error {
  override readonly name = 'GateError';

  constructor(
    readonly code: ErrorCode,
    detail: string,
    readonly extras: ErrorExtras = {},
  ) {
    super(detail);
  }
}

/** Matches by name, because the command's bundle and the console's each hold their own copy of the class. */
export function isGateError(error: unknown, ...codes: ErrorCode[]): error is GateError {
  if (!(error instanceof Error) || error.name !== 'GateError') return false;
  return codes.length === 0 || codes.includes((error as GateError).code);
}

/** For `catch`: gives a refusal back as a value, and throws anything else again. */
export function refusalOf(error: unknown): GateError {
  if (isGateError(error)) return error;
  throw error;
}

export function formatPath(segments: readonly PropertyKey[]): string {
  return segments
    .map((segment, index) => (typeof segment === 'number' ? `[${segment}]` : `${index ? '.' : ''}${String(segment)}`))
    .join('');
}

const MOST_LISTED = 1000;

/** A refusal that lists the mistakes, and names the first few in its message. */
export function fieldsError(code: ErrorCode, errors: FieldError[]): GateError {
  const named = errors.slice(0, 5).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const rest = errors.length > named.length ? ` (and ${errors.length - named.length} more)` : '';
  return new GateError(code, named.join('; ') + rest, { errors: errors.slice(0, MOST_LISTED) });
}
