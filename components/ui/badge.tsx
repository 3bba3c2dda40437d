import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** `danger` is for what is irreversible or was refused; anything else that needs a look is `warn`. */
export const tones = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  ok: 'bg-ok-soft text-ok',
  warn: 'bg-warn-soft text-warn',
  danger: 'bg-danger-soft text-danger',
};

export type Tone = keyof typeof tones;

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex max-w-full items-center gap-1 rounded px-1.5 py-0.5 text-xs font-medium [&>svg]:size-3',
        tones[tone],
        className,
      )}
      {...props}
    />
  );
}
