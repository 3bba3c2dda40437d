import { singleton } from './singleton';

/** `leaving`: still serving, but asking a load balancer to look elsewhere. `draining`: finishing what it has. */
export type Phase = 'serving' | 'leaving' | 'draining';

const state = singleton('drain', () => ({ phase: 'serving' as Phase, listeners: new Set<() => void>() }));

export function phase(): Phase {
  return state.phase;
}

export function enterPhase(next: Phase): void {
  state.phase = next;
  if (next === 'draining') for (const listener of state.listeners) listener();
}

/** For whatever holds a request open. Returns the way to unsubscribe. */
export function onDrain(listener: () => void): () => void {
  state.listeners.add(listener);
  return () => void state.listeners.delete(listener);
}
