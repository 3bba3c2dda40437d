import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from './button';
import { formatCount } from './format';

/** For a list that the server pages by cursor. Each address is absent where there is no such page. */
export function Pager({ newest, older }: { newest?: string | null; older?: string | null }): ReactNode {
  if (!newest && !older) return null;
  return (
    <nav aria-label="Pages" className="mt-4 flex gap-2">
      {newest && (
        <ButtonLink href={newest}>
          <ChevronFirst /> Newest
        </ButtonLink>
      )}
      {older && (
        <ButtonLink href={older} className="ml-auto">
          Older <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}

type RangeProps = { of: string; page: number; pageSize: number; total: number; onPage: (page: number) => void };

/** For a list that the browser holds whole. `page` counts from 0. */
export function RangePager({ of, page, pageSize, total, onPage }: RangeProps): ReactNode {
  if (total <= pageSize) return null;
  const last = Math.ceil(total / pageSize) - 1;
  const steps = [
    ['First', 0, ChevronFirst],
    ['Previous', Math.max(page - 1, 0), ChevronLeft],
    ['Next', Math.min(page + 1, last), ChevronRight],
    ['Last', last, ChevronLast],
  ] as const;
  return (
    <div className="flex items-center gap-1">
      <p aria-live="polite" className="mr-auto text-xs text-muted tabular-nums">
        {formatCount(page * pageSize + 1)}–{formatCount(Math.min((page + 1) * pageSize, total))} of {formatCount(total)}
      </p>
      {steps.map(([name, to, Icon]) => (
        <Button
          key={name}
          size="sm"
          aria-label={`${name} page of ${of}`}
          disabled={to === page}
          onClick={() => onPage(to)}
        >
          <Icon />
        </Button>
      ))}
    </div>
  );
}
