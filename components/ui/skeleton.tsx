import type { ReactNode } from 'react';

/** Stands in for a list that is still loading, as a `Suspense` fallback. */
export function Skeleton({ rows = 5 }: { rows?: number }): ReactNode {
  return (
    <div aria-busy className="divide-y rounded-lg border motion-safe:animate-pulse">
      <span className="sr-only">Loading</span>
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="space-y-2 px-4 py-3.5">
          <div className="h-3.5 w-1/2 rounded bg-hover" />
          <div className="h-3 w-1/4 rounded bg-hover" />
        </div>
      ))}
    </div>
  );
}
