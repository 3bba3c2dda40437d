import { randomUUID } from 'node:crypto';
import type { Offered, OfferedTool, Operation, Proposal, ProposalRequest, ShortProposal } from './api.js';
import { type ClientOptions, connectWith } from './connection.js';
import { saltedDigest } from './digest.js';
import { CountersignError, RefusedError } from './errors.js';
import { type ExecuteOptions, type Executed, execute } from './execute.js';
import { type FollowOptions, decided, latest } from './follow.js';
import { type Connection, proposalPath, send } from './http.js';
import { type Outcome, type Perform, type Report, performOnce, report } from './perform.js';

export type CallOptions = FollowOptions &
  Omit<ProposalRequest, 'operation' | 'arguments' | 'steps'> & {
    /** Calls with the same key are one proposal, even across restarts. Default: a new key for each call. */
    idempotencyKey?: string | undefined;
  };

export type PlanStep = { operation: string; arguments: object } & Pick<ProposalRequest, 'expectedVersions'>;

export type UndoOptions = FollowOptions & Pick<ProposalRequest, 'reason' | 'ticket' | 'executeOnApproval'>;

export type ResumeOptions<Arguments, Result> = ExecuteOptions & {
  /** For an operation that the agent runs. */
  perform?: Perform<Arguments, Result> | undefined;
};

type Abortable = Pick<FollowOptions, 'signal'>;
type ListQuery = { status?: Proposal['status']; runId?: string; cursor?: string; limit?: number };

const connections = new WeakMap<Countersign, Connection>();

/** For an adapter that has routes of its own. */
export const connectionOf = (gate: Countersign): Connection => connections.get(gate)!;

/** One agent's way to the gate. One will do for a whole process. */
export class Countersign {
  readonly #connection: Connection;
  #salt: string | undefined;

  constructor(options: ClientOptions = {}) {
    this.#connection = connectWith(options);
    connections.set(this, this.#connection);
  }

  /** Proposes an operation that the gate runs, waits for approval, executes it and waits for its result. */
  async run<Result = unknown>(operation: string, args: object, options: CallOptions = {}): Promise<Outcome<Result>> {
    const proposal = await this.propose(operation, args, options);
    // Nobody should be asked to approve what this call could not carry out.
    if (proposal.runByAgent && ['pending', 'approved'].includes(proposal.status)) await this.cancel(proposal.id);
    return this.resume(proposal, options);
  }

  /** As `run`, for steps that the gate runs in order, on one approval. The result lists each step's. */
  async plan<Results extends unknown[] = unknown[]>(
    steps: PlanStep[],
    options: CallOptions = {},
  ): Promise<Outcome<Results>> {
    return this.resume(await this.#propose({ steps }, options), options);
  }

  /** As `run`, for taking back what a proposal did. Asked twice, it is one undo. */
  async undo<Result = unknown>(id: string, options: UndoOptions = {}): Promise<Outcome<Result>> {
    const { reason, ticket, executeOnApproval, signal } = options;
    const request = { path: proposalPath(id, '/undo'), body: { reason, ticket, executeOnApproval }, signal };
    return this.resume(await send<Proposal>(this.#connection, request), options);
  }

  /** Wraps a function that the agent runs. It is called once, after approval, with the approved arguments. */
  guard<Arguments extends object, Result>(
    operation: string,
    perform: Perform<Arguments, Result>,
    defaults: Omit<CallOptions, 'idempotencyKey'> = {},
  ): (args: Arguments, options?: CallOptions) => Promise<Result> {
    return async (args, more) => {
      const options = { ...defaults, ...more };
      const proposed = JSON.parse(JSON.stringify(args)) as object;
      const proposal = await this.propose(operation, proposed, options);
      return (await this.resume(proposal, { ...options, arguments: proposed, perform })).result;
    };
  }

  /** Carries on from wherever a proposal stands, as after a restart. If it has already succeeded, gives that result. */
  async resume<Result = unknown, Arguments = Record<string, unknown>>(
    from: string | Proposal,
    { perform, ...options }: ResumeOptions<Arguments, Result> = {},
  ): Promise<Outcome<Result>> {
    const first = await this.#read(from, options);
    if (first.runByAgent && !perform && !first.execution) {
      throw new CountersignError(
        'run_by_agent',
        `The agent runs ${first.operation} itself. Use guard, or give resume a function to perform.`,
        first,
      );
    }
    const { proposal, edit, grant } = await this.execute(first, options);
    if (grant && perform) return performOnce(this.#connection, { proposal, edit, grant }, perform, options.signal);
    return { result: proposal.execution?.result as Result, proposal, edit };
  }

  /** Proposes, and returns at once. */
  propose(operation: string, args: object, options: CallOptions = {}): Promise<Proposal> {
    return this.#propose({ operation, arguments: args }, options);
  }

  /** Waits until people have decided, and executes nothing. Gives the latest successor, whatever its status. */
  async decided(from: string | Proposal, options: FollowOptions = {}): Promise<Proposal> {
    return (await decided(this.#connection, { proposal: await this.#read(from, options), edit: null }, options))
      .proposal;
  }

  /** The proposal's latest successor, or itself, without waiting. */
  async latest(from: string | Proposal, options: Abortable = {}): Promise<Proposal> {
    const start = { proposal: await this.#read(from, options), edit: null };
    return (await latest(this.#connection, start, { signal: options.signal })).proposal;
  }

  /** As `resume`, but hands over the permit, for work that happens elsewhere. The caller must then `report`. */
  async execute(from: string | Proposal, options: ExecuteOptions = {}): Promise<Executed> {
    return execute(this.#connection, await this.#read(from, options), options);
  }

  report(id: string, outcome: Report): Promise<Proposal> {
    return report(this.#connection, id, outcome);
  }

  cancel(id: string, { signal }: Abortable = {}): Promise<Proposal> {
    return send(this.#connection, { path: proposalPath(id, '/cancel'), body: {}, signal });
  }

  get(id: string, { signal }: Abortable = {}): Promise<Proposal> {
    return send(this.#connection, { path: proposalPath(id), signal });
  }

  /** An idempotency key that is the same whenever `parts` are, and from which no secret in them can be guessed. */
  async keyFor(parts: unknown, { signal }: Abortable = {}): Promise<string> {
    this.#salt ??= (await send<{ salt: string }>(this.#connection, { path: '/idempotency-salt', signal })).salt;
    return saltedDigest(parts, this.#salt);
  }

  /** The proposal that this idempotency key made, if it made one. */
  find(idempotencyKey: string, { signal }: Abortable = {}): Promise<Proposal | null> {
    const path = `/idempotency-keys/${encodeURIComponent(idempotencyKey)}`;
    return send<Proposal>(this.#connection, { path, signal }).catch((error: unknown) => {
      if (error instanceof RefusedError && error.code === 'not_found') return null;
      throw error;
    });
  }

  list({ signal, ...query }: ListQuery & Abortable = {}): Promise<{
    data: ShortProposal[];
    nextCursor: string | null;
  }> {
    const given = Object.entries(query).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, String(value)]],
    );
    return send(this.#connection, { path: `/proposals?${new URLSearchParams(Object.fromEntries(given))}`, signal });
  }

  async operations({ signal }: Abortable = {}): Promise<Operation[]> {
    return (await send<{ data: Operation[] }>(this.#connection, { path: '/operations', signal })).data;
  }

  /** Offers tools as draft operations, for an admin to confirm. Offering them again changes nothing. */
  offer(tools: OfferedTool[], { signal }: Abortable = {}): Promise<Offered> {
    return send(this.#connection, { path: '/operations/drafts', body: { tools }, signal });
  }

  #propose(what: object, options: CallOptions): Promise<Proposal> {
    const { reason, evidence, runId, ticket, expectedVersions, supersedes, executeOnApproval } = options;
    return send(this.#connection, {
      path: '/proposals',
      body: { ...what, reason, evidence, runId, ticket, expectedVersions, supersedes, executeOnApproval },
      idempotencyKey: options.idempotencyKey ?? randomUUID(),
      signal: options.signal,
    });
  }

  async #read(from: string | Proposal, options: Abortable): Promise<Proposal> {
    return typeof from === 'string' ? this.get(from, options) : from;
  }
}
