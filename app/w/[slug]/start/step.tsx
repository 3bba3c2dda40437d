import { clsx } from 'clsx';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

type Props = { number: number; title: string; done: boolean; children: ReactNode };

export function Step({ number, title, done, children }: Props): ReactNode {
  return (
    <li className="group flex gap-4">
      <div className="flex flex-col items-center gap-1.5">
        <span
          className={clsx(
            'grid size-6 place-items-center rounded-full text-xs font-semibold',
            done ? 'bg-ok-soft text-ok' : 'bg-hover text-muted',
          )}
        >
          {done ? <Check aria-label="Done" role="img" className="size-3.5" /> : number}
        </span>
        <span className="mb-1.5 w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="min-w-0 flex-1 space-y-3 pb-8">
        <h2 className="leading-6 font-semibold">{title}</h2>
        {children}
      </div>
    </li>
  );
}
