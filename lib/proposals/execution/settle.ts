import type { MemberRef } from '@/lib/access/standing';
import { recordEvent } from '@/lib/audit/record-event';
import { GateError } from '@/lib/base/errors';
import type { Tx } from '@/lib/db/transaction';
import { enqueue } from '@/lib/jobs/queue';
import { advanceExecutionJob } from '../jobs';
import { type Remark, deciding, lockForMember } from '../review/open-for-review';
import { endEffect } from './finish';
import { mayUseKey } from './next-step';
import { proceedLater } from './proceed';
import { type EffectHistory, type Executing, currentEffect, loadPlan, requireExecuting, situationOf } from './run';

export type UnknownEffect = Remark & { proposalId: string; effectId: string };

/** A member who has looked at the target says what became of an unknown effect. `comment` is their note. */
export function settleEffect(ref: MemberRef, input: UnknownEffect & { applied: boolean }): Promise<void> {
  return deciding(ref, 'settle', input.proposalId, async (tx) => {
    const { proposal, effect } = await lockUnknown(tx, ref, input);
    const note = input.comment?.trim();
    if (!note) throw new GateError('invalid_request', 'Add a note that says what you saw at the target.');

    const ending = input.applied
      ? ({ do: 'end', how: 'person', status: 'succeeded', detail: null } as const)
      : ({
          do: 'end',
          how: 'person',
          status: 'failed',
          detail: 'A person found that it did not take effect.',
        } as const);
    await endEffect(tx, proposal, effect, ending, {
      by: { kind: 'member', id: ref.memberId },
      note,
      ticket: input.ticket || null,
    });
    await proceedLater(tx, proposal, await loadPlan(tx, proposal));
  });
}

/** Has the gate look once more: by reconciliation, or failing that by a resend under a key that is still live. */
export function checkAgain(ref: MemberRef, input: UnknownEffect): Promise<void> {
  const { proposalId, effectId } = input;
  return deciding(ref, 'check again', proposalId, async (tx) => {
    const { proposal, effect } = await lockUnknown(tx, ref, input);
    if (!proposal.execution.needsHuman) throw new GateError('conflict', 'The gate is still checking by itself.');
    const situation = await situationOf(tx, proposal, await loadPlan(tx, proposal), effect);
    if (!situation.recovery.check && !mayUseKey(situation)) {
      throw new GateError('conflict', 'The gate has no way to check this. Look at the target, then settle it.');
    }
    await tx.db.execution.update({ where: { id: proposal.execution.id }, data: { dueAt: tx.now } });
    enqueue(tx, advanceExecutionJob, { proposalId });
    const data = { effectId, comment: input.comment || null, ticket: input.ticket || null };
    recordEvent(tx, {
      type: 'execution.check_requested',
      actor: { kind: 'member', id: ref.memberId },
      proposalId,
      data,
    });
  });
}

async function lockUnknown(
  tx: Tx,
  ref: MemberRef,
  input: UnknownEffect,
): Promise<{ proposal: Executing; effect: EffectHistory }> {
  const proposal = requireExecuting(tx, (await lockForMember(tx, ref, input)).proposal);
  const effect = await currentEffect(tx, proposal.id);
  if (effect?.id !== input.effectId || effect.status !== 'unknown') {
    throw new GateError('conflict', 'This effect is no longer unknown. Reload the page to see how it was settled.');
  }
  if (effect.attempts.some(({ outcome }) => outcome === null)) {
    throw new GateError('conflict', 'The gate is sending it again at this moment. Wait for that result.');
  }
  return { proposal, effect };
}
