import { Send } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { Table, Td, Th } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { ListedDelivery } from '@/lib/workspace/webhooks/read-endpoints';
import { DeliveryState } from '../delivery-state';

export function Deliveries({ deliveries, here }: { deliveries: ListedDelivery[]; here: string }): ReactNode {
  if (deliveries.length === 0) {
    return (
      <EmptyState icon={<Send />} title="Nothing sent yet">
        Send a test to check that the receiver answers.
      </EmptyState>
    );
  }
  return (
    <Table label="Deliveries">
      <thead>
        <tr>
          <Th>Type</Th>
          <Th>Status</Th>
          <Th>Last attempt</Th>
          <Th>When</Th>
        </tr>
      </thead>
      <tbody>
        {deliveries.map((delivery) => (
          <tr key={delivery.id} className="relative whitespace-nowrap hover:bg-sunken">
            <Td>
              <Link
                href={`${here}/${delivery.id}`}
                prefetch={false}
                className="font-mono text-xs after:absolute after:inset-0"
              >
                {delivery.type}
              </Link>
            </Td>
            <Td>
              <DeliveryState delivery={delivery} />
            </Td>
            <Td className="max-w-64 truncate text-muted">{delivery.attempts[0]?.detail}</Td>
            <Td className="text-muted">
              <Time value={delivery.createdAt} format="ago" />
            </Td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
