'use client';

import { clsx } from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';

/** A list of links under a button. It closes on a choice, a click elsewhere or Escape. */
export function Menu({
  trigger,
  above,
  children,
}: {
  trigger: ReactNode;
  above?: boolean;
  children: ReactNode;
}): ReactNode {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const close = ({ target }: MouseEvent): void => {
      if (!menu.current?.firstElementChild?.contains(target as Node)) menu.current?.removeAttribute('open');
    };
    document.addEventListener('click', close);
    return () => document.removeEventListener('click', close);
  }, []);
  return (
    <details
      ref={menu}
      className="relative min-w-0"
      suppressHydrationWarning
      onKeyDown={({ key, currentTarget }) => {
        if (key !== 'Escape') return;
        currentTarget.open = false;
        currentTarget.querySelector('summary')?.focus();
      }}
    >
      <summary className="flex h-9 list-none items-center gap-2 rounded-md px-2 select-none hover:bg-hover [&::-webkit-details-marker]:hidden">
        {trigger}
      </summary>
      <div
        className={clsx(
          'absolute left-0 z-40 w-full min-w-52 rounded-lg border bg-surface p-1 shadow-float',
          above ? 'bottom-10' : 'top-10',
        )}
      >
        {children}
      </div>
    </details>
  );
}
