import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { DescribedOperation } from '@/lib/workspace/operations/describe-operations';

export function OperationState({ operation: { status, connected } }: { operation: DescribedOperation }): ReactNode {
  if (status === 'inactive') return <Badge>Deactivated</Badge>;
  if (status === 'draft') return <Badge tone="accent">Draft</Badge>;
  return connected ? <Badge tone="ok">Active</Badge> : <Badge tone="warn">Needs its connection</Badge>;
}
