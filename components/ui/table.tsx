import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** A table that is too wide scrolls inside its own frame, by keyboard too, and never moves the page. */
export function Table({ label, className, ...props }: ComponentProps<'table'> & { label: string }): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="relative max-w-full overflow-x-auto rounded-lg border bg-surface shadow-card"
    >
      <table className={clsx('w-full text-left [&_tbody_tr]:border-t', className)} {...props} />
    </div>
  );
}

export function Th({ numeric, className, ...props }: ComponentProps<'th'> & { numeric?: boolean }): ReactNode {
  const look = 'bg-sunken px-3 py-2 text-xs font-medium whitespace-nowrap text-muted';
  return <th scope="col" className={clsx(look, numeric && 'text-right', className)} {...props} />;
}

export function Td({ numeric, className, ...props }: ComponentProps<'td'> & { numeric?: boolean }): ReactNode {
  return <td className={clsx('px-3 py-2.5', numeric && 'text-right whitespace-nowrap', className)} {...props} />;
}
