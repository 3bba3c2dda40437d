import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Amount } from '@/components/ui/amount';
import { formatCount, formatSpan } from '@/components/ui/format';
import { Time } from '@/components/ui/time';
import type { Action, Resource } from '@/lib/action/action';
import { commandIn } from '@/lib/action/command';
import { gravestWay } from '@/lib/action/way-back';
import { type Money, money } from '@/lib/base/money';
import type { Decision } from '@/lib/policy/decision';
import type { Reversal } from '@/lib/views/review/describe-undo';
import { wayLooks } from './impact';

type Props = {
  action: Pick<Action, 'resourceCount' | 'resources' | 'cost' | 'costs' | 'recipients'> &
    Partial<Pick<Action, 'details'>>;
  thresholds: Decision['thresholds'];
  reversal: Reversal;
};

/** The headline: how many, how much, whether it can be undone, and who outside hears of it. */
export function Figures({ action, thresholds, reversal }: Props): ReactNode {
  const { resourceCount, cost, recipients } = action;
  const costs = action.costs ?? (cost ? [cost] : []);
  const countCeiling = typeof thresholds.maxResources === 'number' && `ceiling ${formatCount(thresholds.maxResources)}`;
  const parts = (action.details ?? []).flatMap((detail) => commandIn(detail)?.parts ?? []);
  const notRoutine = parts.filter(({ routine }) => !routine).length;
  return (
    <FigureRow>
      {parts.length > 0 && action.resources.length === 0 ? (
        <Figure
          label={parts.length === 1 ? 'Command' : 'Commands'}
          note={notRoutine > 0 ? `${formatCount(notRoutine)} not routine` : 'Routine'}
        >
          <data value={parts.length}>{formatCount(parts.length)}</data>
        </Figure>
      ) : (
        <Figure
          label={resourceCount === 1 ? 'Resource' : 'Resources'}
          note={[...totals(action.resources), countCeiling].filter(Boolean).join(' · ')}
        >
          <data value={resourceCount}>{formatCount(resourceCount)}</data>
        </Figure>
      )}
      {costs.map((cost) => (
        <CostFigure key={cost.currency} cost={cost} ceiling={thresholds.maxCost?.[cost.currency]} />
      ))}
      {recipients.length > 0 && (
        <Figure label={recipients.length === 1 ? 'Outside recipient' : 'Outside recipients'} note="Listed below">
          <data value={recipients.length}>{formatCount(recipients.length)}</data>
        </Figure>
      )}
      <ImpactFigure {...reversal} />
    </FigureRow>
  );
}

function CostFigure({ cost, ceiling }: { cost: Money; ceiling: number | undefined }): ReactNode {
  const note =
    typeof ceiling === 'number' ? (
      <>
        of a <Amount value={money(ceiling, cost.currency)} /> ceiling
      </>
    ) : (
      'No ceiling in this tier'
    );
  return (
    <Figure label="Cost" note={note}>
      <Amount value={cost} />
    </Figure>
  );
}

export function FigureRow({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-hidden rounded-xl border bg-line shadow-card">{children}</dl>;
}

type FigureProps = { label: string; note?: ReactNode; danger?: boolean; children: ReactNode };

export function Figure({ label, note, danger, children }: FigureProps): ReactNode {
  return (
    <div
      className={clsx(
        'max-w-full min-w-28 flex-auto px-4 py-3 sm:px-5 sm:py-4',
        danger ? 'bg-danger-soft text-danger' : 'bg-surface',
      )}
    >
      <dt className={clsx('text-xs font-medium', !danger && 'text-muted')}>{label}</dt>
      <dd className="mt-0.5 text-[1.75rem]/9 font-semibold tracking-tight sm:text-[2rem]/10 [&_data]:whitespace-normal">
        {children}
      </dd>
      {note && (
        <dd className={clsx('text-xs first-letter:uppercase max-sm:w-0 max-sm:min-w-full', !danger && 'text-muted')}>
          {note}
        </dd>
      )}
    </div>
  );
}

/** Of several actions, the gravest leads. */
export function ImpactFigure(reversal: Reversal): ReactNode {
  const way = gravestWay(reversal.ways);
  const { name, Icon } = wayLooks[way];
  return (
    <Figure label="Impact" note={impactNote(reversal)} danger={way === 'irreversible'}>
      <span className="flex items-center gap-2">
        <Icon className="size-6" />
        {name}
      </span>
    </Figure>
  );
}

function impactNote({ ways, keptMs, until, undone }: Reversal): ReactNode {
  const way = gravestWay(ways);
  const share = `${ways.filter((one) => one === way).length} of ${ways.length}`;
  if (way === 'irreversible' && ways.length > 1) return `${share} cannot be undone`;
  if (way === 'by_hand' && ways.length > 1) return `${share} cannot be undone here`;
  if (way === 'here' && undone) return undone === 'undone' ? 'It has been undone' : 'It was undone, then done again';
  if (way === 'here' && until) {
    return (
      <>
        Until <Time value={until} />, then by hand
      </>
    );
  }
  return way === 'here' && keptMs ? `For ${formatSpan(keptMs)} after it runs, then by hand` : wayLooks[way].means;
}

/** `write`: nothing is known of its state before, so it may be new or may be overwritten. */
export type ResourceChange = 'write' | 'change' | 'delete';

/** Null when the operation does not say what becomes of the resource. */
export function changeOf({ before, after }: Resource): ResourceChange | null {
  if (before === null) return after === null ? null : 'write';
  if (after === null) return 'delete';
  return JSON.stringify(before) === JSON.stringify(after) ? null : 'change';
}

function totals(resources: Resource[]): string[] {
  const changes = resources.map(changeOf);
  return (['write', 'change', 'delete'] as const).flatMap((kind) => {
    const count = changes.filter((change) => change === kind).length;
    return count > 0 ? `${formatCount(count)} to ${kind}` : [];
  });
}
