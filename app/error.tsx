'use client';

import type { ReactNode } from 'react';
import { PageFailure } from '@/components/shell/page-failure';

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <main className="mx-auto max-w-xl px-4 py-24">
      <PageFailure reference={error.digest} />
    </main>
  );
}
