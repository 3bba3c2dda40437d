'use client';

import { useLinkStatus } from 'next/link';
import type { ReactNode } from 'react';

/** Inside a row's link: shows that the row is opening, which for a large action takes a moment. */
export function Opening(): ReactNode {
  return (
    useLinkStatus().pending && (
      <span className="absolute inset-x-0 bottom-0 h-0.5 bg-accent motion-safe:animate-pulse" />
    )
  );
}
