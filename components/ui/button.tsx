import { clsx } from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const variants = {
  primary: 'border-transparent bg-accent-solid text-on-solid shadow-card hover:brightness-110',
  secondary: 'border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-hover hover:text-ink',
  danger: 'border-line-strong bg-surface text-danger shadow-card hover:bg-danger-soft',
};

const sizes = { sm: 'h-7 gap-1.5 px-2 text-xs', md: 'h-8 gap-1.5 px-3 text-sm', lg: 'h-10 gap-2 px-4 text-sm' };

export type ButtonLook = { variant?: keyof typeof variants; size?: keyof typeof sizes; className?: string };

/** For an element that is neither of the two below, such as a download's `<a>`. */
export function buttonClass({ variant = 'secondary', size = 'md', className }: ButtonLook = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center rounded-md border font-medium whitespace-nowrap select-none',
    'disabled:pointer-events-none disabled:opacity-50 aria-disabled:cursor-progress aria-disabled:opacity-60',
    variants[variant],
    sizes[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ComponentProps<'button'> & ButtonLook): ReactNode {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ComponentProps<typeof Link> & ButtonLook): ReactNode {
  return <Link prefetch={false} className={buttonClass({ variant, size, className })} {...props} />;
}
