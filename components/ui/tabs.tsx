'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';

/** `current` defaults to whether the page is at or under `href`. */
export type Tab = { href: string; label: ReactNode; current?: boolean };

/** Links between sibling pages or views. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const path = `${usePathname()}/`;
  return (
    <nav aria-label={label} className="mb-5 flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          prefetch={false}
          aria-current={(tab.current ?? path.startsWith(`${tab.href}/`)) ? 'page' : undefined}
          className="flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
