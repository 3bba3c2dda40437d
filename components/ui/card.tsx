import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** `flush` leaves the padding to the content, for lists whose rows reach the edge. */
export function Card({ flush, className, ...props }: ComponentProps<'div'> & { flush?: boolean }): ReactNode {
  return (
    <div
      className={clsx('min-w-0 rounded-lg border bg-surface shadow-card', flush ? 'overflow-hidden' : 'p-4', className)}
      {...props}
    />
  );
}

type SectionProps = Omit<ComponentProps<'section'>, 'title'> & {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
};

export function Section({ title, description, actions, className, children, ...props }: SectionProps): ReactNode {
  return (
    <section className={clsx('min-w-0 space-y-3', className)} {...props}>
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-2">
        <div className="min-w-0">
          <h2 className="text-sm font-semibold">{title}</h2>
          {description && <p className="mt-0.5 max-w-prose text-muted">{description}</p>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
