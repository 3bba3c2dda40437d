import type { Json, JsonObject } from '@/lib/base/json';
import type { Scope } from '@/lib/expressions/evaluate';
import type { ConnectionKind } from './shapes';

export type OAuthConfig = { tokenUrl: string; clientId: string; scope?: string; audience?: string };
export type TargetConfig = {
  url?: string;
  command?: string;
  from?: string;
  oauth?: OAuthConfig;
  timeout: string;
  concurrency?: number;
};
export type Credentials = {
  password: string | null;
  headers: Record<string, string>;
  clientSecret?: string;
  /** The admin's OAuth sign-in, whose tokens are stored apart so that renewing them changes no connection. */
  signInId?: string;
  /** The whole address, where it holds a secret. The one in the config then has that part hidden. */
  url?: string;
  /** Not stored: the OAuth tokens that calls to this target have used, so that echoes of them can be masked. */
  accessTokens?: string[];
};

/** `alsoSecret` is what came with it, and must be masked too. */
export type AccessToken = { value: string; renewAt: number; alsoSecret?: string[] };

/** Gives the token of a connection's sign-in, and never again the one that was `refused`. */
type SignedIn = { signInToken?: (refused?: string) => Promise<AccessToken> };

/** Whose session with an MCP server a call runs in. `isAwaited` says whether an open proposal counts on it. */
export type SessionOwner = {
  key: string;
  isAgent: boolean;
  isAwaited: () => Promise<boolean>;
  mayRun: (command: string) => Promise<boolean>;
};

export type Progress = { progress: number; total?: number; message?: string };

/** A connection with its secrets in the clear. `key` changes whenever its address or credentials do. */
export type Target = TargetConfig &
  Credentials &
  SignedIn & { key: string; kind: ConnectionKind; timeoutMs: number; owner?: SessionOwner };

export type Outcome = 'applied' | 'accepted' | 'conflict' | 'not_sent' | 'refused' | 'errored' | 'unknown';

/** The target asked the gate to slow down, and perhaps said for how long. */
export type RateLimit = { rateLimited: true; retryAfterMs?: number };

/** `detail` is in the gate's words, because agents read it. `reply` is the target's, and is not masked yet. */
export type Delivery = {
  outcome: Outcome;
  detail: string;
  reply?: JsonObject;
  receipt?: JsonObject;
  /** Only with `not_sent`. */
  rateLimited?: true;
  retryAfterMs?: number;
  /** Set when the gate knows the outcome for itself, so that an operation's `response` has no say. */
  final?: boolean;
};

export type Sending = {
  effectId: string;
  /** A `performance.now()` time by which sending must begin. A handshake that was under way may finish. */
  sendBy: number;
  /** The reply to a read may tell of a failure without being one. */
  isRead?: boolean;
  /** Whether it was claimed in the commit in which the agent proposed it. */
  isNew?: boolean;
  /** Fires at the attempt's deadline. */
  signal: AbortSignal;
  /** Durably notes a marker for `reconcile`. If it throws, the connector must not go on. */
  mark: (marker: string) => Promise<void>;
  /** For a connector that `connectsEarly`: waits for the attempt's claim to commit, and throws if it does not. */
  requireClaim: () => Promise<void>;
  /** The target says that it is still at work. */
  onProgress?: (progress: Progress) => void;
  /** Told of the session that the call is about to use. Answers with why the call may not go on, or null. */
  admitSession?: (sessionId: string) => Promise<string | null>;
};

export type Looking = {
  /** How long the whole look-up may still take. One call also has the connection's own time-out. */
  msLeft: () => number;
  /** Counts bytes as they arrive, and throws once there are too many. */
  received: (bytes: number) => void;
  /** Where the page after this one is, if the operation says so itself. */
  nextPage?: (page: JsonObject) => string | JsonObject | null;
  firstPageOnly?: boolean;
  /** Nobody has vouched for the call, so it is refused unless it is plainly a read. */
  unvouched?: boolean;
  /** Whether the operation may use a field of this name. A list that it never uses may be cut short. */
  reads?: (field: string) => boolean;
};

export type Verdict = { verdict: 'applied' | 'not_applied' | 'undecided'; certain: boolean; detail: string };

/** The `render` functions are pure, and turn an operation's templates into the exact calls that the verbs take. */
export type Connector = {
  renderLookup?(template: JsonObject, scope: Scope): JsonObject;
  renderEffect(template: JsonObject, scope: Scope, target: TargetConfig): JsonObject;
  /** Makes one effect of the requests for every resource, where the target can apply them all or none. */
  combine?(effects: JsonObject[]): JsonObject;
  recipients?(effect: JsonObject): string[];

  /** Throws a TargetError when there is no answer to go on. */
  lookUp?(target: Target, call: JsonObject, looking: Looking): Promise<JsonObject>;
  send(target: Target, effect: JsonObject, sending: Sending): Promise<Delivery>;
  /** `send` may begin while the claim is still committing, because it calls `requireClaim` before the effect's first byte. */
  connectsEarly?: true;
  /** Asks the target itself what became of a marked attempt. */
  reconcile?(target: Target, marker: string, signal: AbortSignal): Promise<Verdict>;
  /** Reaches the target without changing it, and says what it found. */
  test(target: Target, signal: AbortSignal): Promise<string>;
};

/** A target that gave no usable answer. The message is in the gate's words; `said` is the target's, for admins. */
export class TargetError extends Error {
  override readonly name = 'TargetError';

  constructor(
    message: string,
    readonly said: Json = null,
    readonly rateLimit: RateLimit | null = null,
  ) {
    super(message);
  }
}
