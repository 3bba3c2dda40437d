'use client';

import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

type Props = {
  summary: ReactNode;
  defaultOpen?: boolean;
  /** Renders the content only while it is open, for what may be megabytes. */
  lazy?: boolean;
  className?: string;
  children: ReactNode;
};

export function Disclosure({ summary, defaultOpen = false, lazy, className, children }: Props): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details
      open={defaultOpen}
      // It may have been opened before the page's script loaded.
      ref={(details) => void (details?.open && !open && setOpen(true))}
      suppressHydrationWarning
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className={clsx('min-w-0 [&[open]>summary>svg]:rotate-90', className)}
    >
      <summary className="flex min-h-6 list-none items-center gap-1.5 rounded font-medium select-none hover:text-accent [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 text-muted motion-safe:transition-transform" />
        {summary}
      </summary>
      <div className="mt-2 space-y-3">{(open || !lazy) && children}</div>
    </details>
  );
}
