import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** Labels beside their values. Its children are `Fact`s. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <dl className={clsx('@container space-y-2', className)}>{children}</dl>;
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-3 @md:grid-cols-[10rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
