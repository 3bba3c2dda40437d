import type { Action, Impact } from '@/lib/action/action';
import type { WayBack } from '@/lib/action/way-back';
import { after, durationMs } from '@/lib/base/duration';
import { refusalOf } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';
import type { Tx } from '@/lib/db/transaction';
import { mentions } from '@/lib/operations/definition/named-values';
import { loadOperation } from '@/lib/operations/load-operation';
import { type LoadedProposal, loadOperationOf } from '@/lib/proposals/load-proposal';
import { loadPeriod } from '@/lib/proposals/retention/period';
import { eachOf, effectsOfStep, stepRowsOf } from '@/lib/proposals/steps';
import { type UndoSteps, undoStepsOf, whyNoUndo } from '@/lib/proposals/undo/undo-steps';
import { findWayBack, stepsToUndo, whyNoUndoer } from '@/lib/proposals/undo/way-back';
import { type WithParts, partsOf } from '../parts';
import { type Row, loadRows } from '../rows';

/** What the figure says. `ways` has one for each step. Retention ends `here`, at `until` once it has run. */
export type Reversal = { ways: WayBack[]; keptMs?: number; until?: Date; undone?: Undone };

/** `redone`: its undo was itself undone, so it holds again. */
type Undone = 'undone' | 'redone';

export type UndoView = {
  reversal: Reversal;
  /** The proposal that this one takes back, and the latest that takes this one back, if the member may read them. */
  original: Row | null;
  latest: Row | null;
  /** What pressing Undo would leave. Null if there is nothing to press. */
  offer: { notUndone: string[]; needsTicket: boolean } | null;
  /** Why an operation that has an `undo` cannot be undone with it. */
  obstacle: string | null;
};

export async function waysBackOf(tx: Tx, proposal: WithParts): Promise<WayBack[]> {
  const ways: WayBack[] = [];
  let steps = 0;
  for (const { impact, resourceCount, operationId: id, operationVersion: version } of partsOf(proposal)) {
    const operation = impact === 'reversible' ? await loadOperation(tx, { id, version }) : null;
    ways.push(await findWayBack(tx, { impact: impact as Impact, resourceCount }, operation?.definition ?? {}));
    if (operation?.definition.undo) steps += stepsToUndo(operation.definition, resourceCount);
  }
  return ways.map((way) => (way === 'here' && steps > limits.planSteps ? 'by_hand' : way));
}

export async function describeUndo(tx: Tx, proposal: LoadedProposal, action: Action | null): Promise<UndoView> {
  const { undoes, undoId, execution } = proposal;
  const linked = (undoes ?? undoId) ? await loadRows(tx, [undoes ?? [], undoId ?? []].flat()) : [];
  const [original = null, latest = null] = [undoes, undoId].map((id) => linked.find((row) => row.id === id));
  // An undo that this member may not read is one that they could not ask for either.
  const stands =
    undoId !== null &&
    (!latest ||
      (latest.status !== 'expired' && (await tx.db.proposal.count({ where: { id: undoId, counted: true } })) > 0));
  const possible = action && execution?.settledAt && !stands ? await findOffer(tx, proposal, action) : NOTHING;

  const ways = (await waysBackOf(tx, proposal)).map((way, step) =>
    way === 'here' && (!action || possible.stuck(step)) ? 'by_hand' : way,
  );
  const period = ways.includes('here') ? await loadPeriod(tx) : null;
  const reversal = {
    ways,
    undone: latest ? await followUndos(tx, latest.id) : undefined,
    ...(period && { keptMs: durationMs(period) }),
    ...(period && execution?.settledAt && { until: after(execution.settledAt, period) }),
  };
  return { reversal, original, latest, offer: possible.offer, obstacle: possible.obstacle };
}

async function followUndos(tx: Tx, firstId: string): Promise<Undone | undefined> {
  let undone: Undone | undefined;
  for (let id: string | null = firstId; id;) {
    const undo: { undoId: string | null } | null = await tx.db.proposal.findFirst({
      where: { id, execution: { status: 'succeeded' } },
      select: { undoId: true },
    });
    if (!undo) break;
    undone = undone === 'undone' ? 'redone' : 'undone';
    id = undo.undoId;
  }
  return undone;
}

/** `stuck`: the step was applied, and the gate cannot take it back. */
type Possible = Pick<UndoView, 'offer' | 'obstacle'> & { stuck: (step: number) => boolean };

const NOTHING: Possible = { offer: null, obstacle: null, stuck: () => false };

async function findOffer(tx: Tx, proposal: LoadedProposal, action: Action): Promise<Possible> {
  const resolvedWith = await loadOperationOf(tx, proposal);
  const undos = eachOf(resolvedWith).flatMap(({ definition }) => definition.undo ?? []);
  if (undos.length === 0) return NOTHING;
  const stored = await tx.db.effect.findMany({
    where: { executionId: proposal.execution!.id },
    orderBy: { position: 'asc' },
    select: { position: true, status: true, receipt: undos.some((undo) => mentions(undo.arguments, 'receipt')) },
  });
  const effects = stored.map((effect) => ({ ...effect, receipt: effect.receipt ?? null }));
  const wasApplied = (step: number): boolean =>
    effectsOfStep(proposal, effects, step).some(({ status }) => status === 'succeeded');
  const blocked = (obstacle: string): Possible => ({ offer: null, obstacle, stuck: wasApplied });

  let undo: UndoSteps;
  try {
    undo = undoStepsOf({ steps: stepRowsOf(proposal), resolvedWith, body: { action }, effects });
  } catch (error) {
    return blocked(refusalOf(error).message);
  }
  const { steps, notUndone } = undo;
  if (steps.length === 0 && notUndone.length === 0) return NOTHING;
  const obstacle = whyNoUndo(undo);
  if (obstacle) return blocked(obstacle);

  let needsTicket = false;
  for (const [name, args] of new Map(steps.map((step) => [step.operation, step.arguments]))) {
    const undoer = await loadOperation(tx, { name });
    const why = whyNoUndoer(undoer, args);
    if (why) return blocked(`The operation that undoes it, ${name}, ${why}.`);
    needsTicket ||= undoer!.definition.requireTicket === true && !proposal.ticket;
  }
  const stuck = (step: number): boolean => wasApplied(step) && !steps.some((one) => one.step === step);
  return { offer: { notUndone, needsTicket }, obstacle: null, stuck };
}
