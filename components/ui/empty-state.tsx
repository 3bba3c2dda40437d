import type { ReactNode } from 'react';

type Props = {
  icon?: ReactNode;
  title: string;
  /** `h1` when it is all that the page shows. */
  heading?: 'h1' | 'p';
  action?: ReactNode;
  children?: ReactNode;
};

export function EmptyState({ icon, title, heading: Heading = 'p', action, children }: Props): ReactNode {
  return (
    <div className="flex flex-col items-center rounded-lg border border-dashed border-line-strong px-6 py-12 text-center">
      {icon && (
        <div className="mb-3 grid size-10 place-items-center rounded-full bg-hover text-muted [&>svg]:size-5">
          {icon}
        </div>
      )}
      <Heading className="font-semibold">{title}</Heading>
      {children && <div className="mt-1 max-w-sm text-muted">{children}</div>}
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
