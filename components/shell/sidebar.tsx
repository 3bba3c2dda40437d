'use client';

import { clsx } from 'clsx';
import { LoaderCircle, MenuIcon, X } from 'lucide-react';
import Link, { useLinkStatus } from 'next/link';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/components/ui/format';

/** A column on a wide screen; on a narrow one, a bar whose button unfolds it. */
export function Sidebar({ top, children }: { top: ReactNode; children: ReactNode }): ReactNode {
  const path = usePathname();
  const [openAt, setOpenAt] = useState<string | null>(null);
  const open = openAt === path;
  return (
    <header className="z-30 flex flex-col border-b bg-canvas p-1.5 lg:sticky lg:top-0 lg:h-dvh lg:w-56 lg:shrink-0 lg:border-r lg:border-b-0 lg:p-2.5 print:hidden">
      <div className="flex items-center justify-between gap-2 lg:block">
        {top}
        <div className="lg:hidden">
          <Button variant="ghost" aria-label="Menu" aria-expanded={open} onClick={() => setOpenAt(open ? null : path)}>
            {open ? <X /> : <MenuIcon />}
          </Button>
        </div>
      </div>
      <div className={clsx('min-h-0 flex-1 flex-col gap-2 pt-3 lg:flex', open ? 'flex' : 'hidden')}>{children}</div>
    </header>
  );
}

type NavLinkProps = {
  href: string;
  /** The link is current on its own page, and on any page whose path starts with one of these. */
  under?: string[];
  icon: ReactNode;
  count?: number;
  children: string;
};

export function NavLink({ href, under = [`${href}/`], icon, count, children }: NavLinkProps): ReactNode {
  const path = usePathname();
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={path === href || under.some((start) => path.startsWith(start)) ? 'page' : undefined}
      className="flex h-9 items-center gap-2.5 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink lg:h-7.5 lg:text-[13px]"
    >
      <Loading>{icon}</Loading>
      {children}
      {count ? <span className="ml-auto text-xs tabular-nums">{formatCount(count)}</span> : null}
    </Link>
  );
}

function Loading({ children }: { children: ReactNode }): ReactNode {
  return useLinkStatus().pending ? <LoaderCircle className="motion-safe:animate-spin" /> : children;
}
