// A quick read ends in the state in which it was claimed, so its result is written without loading that again. Nothing
// in such an ending depends on authority. If the state has moved on after all, the UPDATEs find other statuses than they
// expect, and the command is tried again in the usual way.
import { after } from '@/lib/base/duration';
import type { Command } from '../transitions/commands';
import type { Call } from '../transitions/next';
import type { ProposalState, State } from '../transitions/state';

/** The database's clock is carried forward by this process's, for no longer than this. */
const QUICK_MS = 1000;

const claims = new WeakMap<Call, { state: State; at: number }>();

export function keepClaimedReads(state: State): void {
  for (const next of state.next) {
    if (next.do !== 'send') continue;
    const { impact, steps, effects, hasAllEffects } = state.proposals.get(next.proposalId)!;
    const isLoneRead = impact === 'read' && !steps && hasAllEffects && effects.length === 1;
    if (isLoneRead && next.effect.attempts.length === 1) claims.set(next, { state, at: performance.now() });
  }
}

/** For a batch that is only the success of such a read, and only once. */
export function takeClaimedState([command, ...others]: Command[]): State | null {
  if (command?.kind !== 'recordSend' || command.sent.outcome !== 'applied' || others.length > 0) return null;
  const claim = claims.get(command.call);
  claims.delete(command.call);
  const elapsedMs = claim ? Math.floor(performance.now() - claim.at) : Infinity;
  if (!claim || elapsedMs > QUICK_MS) return null;

  const { state } = claim;
  const proposals = new Map([[command.proposalId, copyOf(state.proposals.get(command.proposalId)!)]]);
  return { ...state, now: after(state.now, elapsedMs), proposals, changes: [], events: [], next: [] };
}

/** Waiters were given the original as committed, and must not see it change before the next commit. */
function copyOf(proposal: ProposalState): ProposalState {
  const { execution, effects, bodyPatch } = proposal;
  return {
    ...proposal,
    bodyPatch: { ...bodyPatch },
    execution: execution && { ...execution },
    effects: effects.map((effect) => ({ ...effect, attempts: effect.attempts.map((attempt) => ({ ...attempt })) })),
  };
}
