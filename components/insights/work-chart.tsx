import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { formatCount } from '@/components/ui/format';
import { Table, Td, Th } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Figures, Insights } from '@/lib/insights/insights';

const layers: { name: string; fill: string; count: (figures: Figures) => number }[] = [
  { name: 'Completed', fill: 'fill-accent-solid', count: ({ completed }) => completed },
  { name: 'Stopped', fill: 'fill-danger-solid', count: ({ refused }) => refused },
  {
    name: 'Open or other',
    fill: 'fill-line-strong',
    count: ({ proposed, completed, refused }) => proposed - completed - refused,
  },
];

/** Stacked columns, with the same numbers in a table for anyone who cannot see them. */
export function WorkChart({ series, step, until }: Pick<Insights, 'series' | 'step' | 'until'>): ReactNode {
  const busiest = Math.max(2, ...series.map(({ figures }) => figures.proposed));
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(busiest)) - 1);
  const top = Math.ceil(busiest / unit) * unit;
  const format = step === 'hour' ? 'datetime' : 'date';
  return (
    <Card className="space-y-3">
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
        {layers.map(({ name, fill }) => (
          <li key={name} className="flex items-center gap-1.5">
            <svg aria-hidden viewBox="0 0 4 4" className="size-2.5">
              <rect width={4} height={4} rx={1} className={fill} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
      <div
        aria-hidden
        className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-xs text-muted tabular-nums"
      >
        <div className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{formatCount(tick)}</span>
          ))}
        </div>
        <svg viewBox={`0 0 ${series.length} ${top}`} preserveAspectRatio="none" className="h-44 w-full border-y">
          <line
            x2={series.length}
            y1={top / 2}
            y2={top / 2}
            vectorEffect="non-scaling-stroke"
            className="stroke-line"
          />
          {series.map(({ start, figures }, x) => (
            <g key={start}>
              <title>
                {[
                  `The ${step} from ${start.slice(0, 16).replace('T', ' ')} UTC`,
                  ...layers.map(({ name, count }) => `${name}: ${formatCount(count(figures))}`),
                ].join('\n')}
              </title>
              {layers.map(({ name, fill, count }, layer) => {
                const reach = layers.slice(0, layer + 1).reduce((sum, below) => sum + below.count(figures), 0);
                return (
                  <rect key={name} x={x + 0.15} y={top - reach} width={0.7} height={count(figures)} className={fill} />
                );
              })}
            </g>
          ))}
        </svg>
        <div className="col-start-2 flex justify-between">
          <Time value={series[0]!.start} format={format} />
          <span className="max-sm:hidden">
            <Time value={new Date((Date.parse(series[0]!.start) + Date.parse(until)) / 2)} format={format} />
          </span>
          <Time value={until} format={format} />
        </div>
      </div>
      <Disclosure summary="As a table" lazy>
        <Table label={`Proposals by ${step}`}>
          <thead>
            <tr>
              <Th>From</Th>
              {layers.map(({ name }) => (
                <Th key={name} numeric>
                  {name}
                </Th>
              ))}
            </tr>
          </thead>
          <tbody>
            {series
              .filter(({ figures }) => figures.proposed > 0)
              .map(({ start, figures }) => (
                <tr key={start}>
                  <Td>
                    <Time value={start} format="datetime" />
                  </Td>
                  {layers.map(({ name, count }) => (
                    <Td key={name} numeric>
                      {formatCount(count(figures))}
                    </Td>
                  ))}
                </tr>
              ))}
          </tbody>
        </Table>
      </Disclosure>
    </Card>
  );
}
