import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFoundInWorkspace(): ReactNode {
  return (
    <EmptyState icon={<SearchX />} title="Nothing here" heading="h1">
      This workspace has no such page, or your role does not open it.
    </EmptyState>
  );
}
