import { clsx } from 'clsx';
import { CircleCheck, CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { type Tone, tones } from './badge';

const icons = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleX };

type Props = Omit<ComponentProps<'div'>, 'title'> & { tone?: Tone; title?: ReactNode };

export function Notice({ tone = 'neutral', title, className, children, ...props }: Props): ReactNode {
  const Icon = icons[tone];
  return (
    <div className={clsx('flex gap-2.5 rounded-lg px-3 py-2.5 text-sm', tones[tone], className)} {...props}>
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 space-y-1 text-ink">
        {title && <p className="font-medium">{title}</p>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}
