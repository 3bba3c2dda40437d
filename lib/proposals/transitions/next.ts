import type { StoredConnection } from '@/lib/operations/connections/connection';
import type { LoadedOperation } from '@/lib/operations/load-operation';
import type { Operations, StepBody } from '../steps';
import type { Body, EffectState, Executing } from './state';

type Whose = { proposalId: string; agentId: string };

/** A call to the target whose intent is being recorded. It may be made once the batch has committed. */
export type Call = Whose & {
  do: 'send' | 'check';
  body: Body;
  /** The step that the effect belongs to, with its place there, and that step's operation. */
  step: StepBody & { position: number };
  operation: LoadedOperation;
  effect: EffectState;
  claimedAt: Date;
  /** Whether the agent proposed it in this same commit. */
  isNew: boolean;
};

/** A call is due, and its connection has no free slot. Past `withinMs` it is no longer worth making. */
export type Queue = Whose & {
  do: 'queue';
  connection: StoredConnection;
  deadline: Date;
  withinMs: number | null;
  /** Kept between the effects of one execution, so that a large one is not read again for each. */
  body?: Body;
};

/** Resolve the action again, then execute with the outcome and these `lastWrites`. */
export type Resolve = Whose & {
  do: 'resolve';
  actionHash: string;
  body: Body;
  operation: Operations;
  undoes: string | null;
  lastWrites: string;
  deadline: Date;
  withinMs: number;
};

/** Another write holds a resource, has the same arguments, or was approved to run first. */
export type Blocked = Whose & { do: 'wait-for-write'; key: string; holderId: string };

/** See how the effects left their resources, so that an undo can tell whether they have changed since. */
export type LookAfter = Whose & { do: 'look-after'; proposal: Executing };

/** What a transition asks of the runner. Each is also due in the proposal's rows, so none is lost with a process. */
export type Next = Call | Queue | Resolve | Blocked | LookAfter | (Whose & { do: 'take-up' });
