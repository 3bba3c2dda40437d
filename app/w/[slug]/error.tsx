'use client';

import type { ReactNode } from 'react';
import { PageFailure } from '@/components/shell/page-failure';

export default function WorkspaceError({ error }: { error: Error & { digest?: string } }): ReactNode {
  return <PageFailure reference={error.digest} />;
}
