import type { SummaryPart } from '@/lib/action/action';
import { encodeAction } from '@/lib/action/encode-action';
import { theGate } from '@/lib/audit/record-event';
import { newId } from '@/lib/base/ids';
import type { Tx } from '@/lib/db/transaction';
import type { Decision } from '@/lib/policy/decision';
import { type Ending, endProposal } from '../end-proposal';
import { type LoadedProposal, loadBody } from '../load-proposal';
import { createProposal } from './create-proposal';
import { storedArguments, storedIntent } from './draft';

/** What a successor needs, or why it was denied at once. */
export type Successor = { id: string; tier: string; approvalsRequired: number; denial: string | null };

/** Revokes a proposal and decides the same action afresh, with no look-up. */
export async function reissue(tx: Tx, proposal: LoadedProposal, ending: Ending): Promise<Successor | null> {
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
  const created = await createProposal(tx, {
    id,
    agent,
    draft,
    intent: storedIntent(proposal, body),
    by: theGate,
    predecessor: proposal,
    regenerations,
  });
  const { tier, approvalsRequired } = created.decision as Decision;
  return { id, tier, approvalsRequired, denial: created.endedComment };
}
