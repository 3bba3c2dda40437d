import type { ReactNode } from 'react';

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 24 24" className={`shrink-0 ${className}`}>
      <rect width="24" height="24" rx="6" className="fill-accent-solid" />
      <path
        d="m7 10.5 3.2 3.2L17 6.5M7 17.5h10"
        strokeWidth="2"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="fill-none stroke-on-solid"
      />
    </svg>
  );
}
