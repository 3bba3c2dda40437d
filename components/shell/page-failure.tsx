'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function PageFailure({ reference }: { reference?: string }): ReactNode {
  return (
    <EmptyState
      icon={<TriangleAlert />}
      title="This page could not be loaded"
      heading="h1"
      action={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      Opening a page decides nothing, so it is safe to try again.
      {reference && ` The gate's log has the cause under ${reference}.`}
    </EmptyState>
  );
}
