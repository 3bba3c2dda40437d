import type { SummaryPart } from '@/lib/action/action';
import { encodeAction } from '@/lib/action/encode-action';
import { theGate } from '@/lib/audit/record-event';
import { newId } from '@/lib/base/ids';
import type { Tx } from '@/lib/db/transaction';
import { type Ending, endProposal } from '../end-proposal';
import { type LoadedProposal, loadBody } from '../load-proposal';
import { createProposal } from './create-proposal';
import { storedArguments, storedIntent } from './draft';

/** Revokes a proposal and decides the same action afresh, with no look-up. Returns the successor's id. */
export async function reissue(tx: Tx, proposal: LoadedProposal, ending: Ending): Promise<string | null> {
  const body = await loadBody(tx, proposal);
  const id = body && newId('prp');
  await endProposal(tx, proposal, { ...ending, successorId: id });
  if (!body || !id) return null;

  const draft = {
    ...encodeAction(body.action),
    operationId: proposal.operationId,
    operationVersion: proposal.operationVersion,
    action: body.action,
    summaryParts: body.summaryParts as SummaryPart[],
    context: body.context,
    secrets: (await storedArguments(body)).secrets,
  };
  const { agent, regenerations } = proposal;
  await createProposal(tx, {
    id,
    agent,
    draft,
    intent: storedIntent(proposal, body),
    by: theGate,
    predecessor: proposal,
    regenerations,
  });
  return id;
}
