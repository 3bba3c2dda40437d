import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { ListedDelivery } from '@/lib/workspace/webhooks/read-endpoints';

export function DeliveryState({ delivery }: { delivery: ListedDelivery }): ReactNode {
  if (delivery.status === 'delivered') return <Badge tone="ok">Delivered</Badge>;
  if (delivery.status === 'failed') return <Badge tone="warn">Not delivered</Badge>;
  return isSending(delivery) ? <Badge>Sending</Badge> : <Badge tone="warn">Will retry</Badge>;
}

/** On its first attempt since it was queued or resent. */
function isSending({ status, tries, attempts }: ListedDelivery): boolean {
  return status === 'pending' && (tries === 0 || attempts[0]?.delivered !== false);
}
