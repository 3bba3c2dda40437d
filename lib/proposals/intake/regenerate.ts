import { theGate } from '@/lib/audit/record-event';
import { GateError, isGateError } from '@/lib/base/errors';
import { newId } from '@/lib/base/ids';
import type { Tx } from '@/lib/db/transaction';
import { endProposal } from '../end-proposal';
import type { LoadedBody, LoadedProposal } from '../load-proposal';
import { createProposal } from './create-proposal';
import { type Draft, storedIntent } from './draft';

const MOST_IN_A_ROW = 3;

/** The world has moved since approval. Revokes the proposal and, where that is safe, proposes the action as it is now. */
export async function regenerate(
  tx: Tx,
  proposal: LoadedProposal,
  body: LoadedBody,
  draft: Draft | GateError,
): Promise<GateError> {
  const intent = storedIntent(proposal, body);
  const pinned = Object.keys(intent.expectedVersions ?? {}).length > 0;
  const regenerations = proposal.regenerations + 1;
  const id = isGateError(draft) || pinned || regenerations > MOST_IN_A_ROW ? null : newId('prp');

  const comment = isGateError(draft)
    ? `The action no longer resolves (${draft.code}).`
    : 'What the action rests on changed after it was proposed.';
  await endProposal(tx, proposal, { cause: 'resource_changed', comment, successorId: id });
  if (id && !isGateError(draft)) {
    await createProposal(tx, {
      id,
      agent: proposal.agent,
      draft,
      intent,
      by: theGate,
      predecessor: proposal,
      regenerations,
    });
  }
  const next = id ? `Follow its successor, ${id}.` : 'Read the resources again before you propose anew.';
  return new GateError('resource_changed', `${comment} Nothing was sent. ${next}`, { proposalId: proposal.id });
}
