import { canonicalJson, digestText } from '@/lib/base/canonical';
import { GateError } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';
import type { Action } from './action';

export type EncodedAction = { text: string; actionHash: string };

/** The text that is stored, and its digest. */
export function encodeAction(action: Action): EncodedAction {
  const text = canonicalJson(action);
  if (Buffer.byteLength(text) > limits.actionBytes) {
    throw new GateError('too_large', 'The action would be over 8 MiB. Narrow the arguments and propose it in parts.');
  }
  return { text, actionHash: digestText(text) };
}

/** The stored action, or null if it is no longer the one that was hashed. */
export function decodeAction({ text, actionHash }: EncodedAction): Action | null {
  return digestText(text) === actionHash ? (JSON.parse(text) as Action) : null;
}
