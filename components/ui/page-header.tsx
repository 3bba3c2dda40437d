import { ArrowLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';

type Props = { title: ReactNode; description?: ReactNode; actions?: ReactNode; back?: { href: string; label: string } };

export function PageHeader({ title, description, actions, back }: Props): ReactNode {
  return (
    <div className="mb-6">
      {back && <BackLink {...back} />}
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-3">
        <div className="min-w-0">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 max-w-prose text-muted">{description}</p>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </div>
  );
}

export function BackLink({ href, label }: { href: string; label: string }): ReactNode {
  return (
    <Link href={href} prefetch={false} className="mb-2 inline-flex h-6 items-center gap-1 text-muted hover:text-ink">
      <ArrowLeft className="size-3.5" />
      {label}
    </Link>
  );
}
