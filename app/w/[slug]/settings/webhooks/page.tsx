import { Plus, Webhook } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { currentMember } from '@/app/_server/viewer';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { Table, Td, Th } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { type ListedEndpoint, listEndpoints } from '@/lib/workspace/webhooks/read-endpoints';
import { DeliveryState } from './delivery-state';

export const metadata: Metadata = { title: 'Webhooks' };

export default async function WebhooksPage({ params }: { params: Promise<{ slug: string }> }): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  const endpoints = await listEndpoints(viewer);
  const here = `/w/${viewer.slug}/settings/webhooks`;
  return (
    <>
      <PageHeader
        title="Webhooks"
        description="A signed message to your own systems whenever a proposal or its execution changes."
        actions={
          <ButtonLink href={`${here}/new`} variant="primary">
            <Plus /> New endpoint
          </ButtonLink>
        }
      />
      {endpoints.length > 0 ? (
        <Table label="Endpoints">
          <thead>
            <tr>
              <Th>Endpoint</Th>
              <Th>Types</Th>
              <Th>Latest message</Th>
            </tr>
          </thead>
          <tbody>
            {endpoints.map((endpoint) => (
              <EndpointRow key={endpoint.id} endpoint={endpoint} href={`${here}/${endpoint.id}`} />
            ))}
          </tbody>
        </Table>
      ) : (
        <EmptyState icon={<Webhook />} title="No endpoints yet">
          Add one to wake a paused agent when its proposal is decided, or to keep a record outside the gate.
        </EmptyState>
      )}
    </>
  );
}

function EndpointRow({
  endpoint: { name, url, events, goneAt, latest },
  href,
}: {
  endpoint: ListedEndpoint;
  href: string;
}): ReactNode {
  return (
    <tr className="relative hover:bg-sunken">
      <Td>
        <Link href={href} prefetch={false} className="font-medium after:absolute after:inset-0">
          {name}
        </Link>
        <p className="max-w-sm truncate font-mono text-xs text-muted">{url}</p>
      </Td>
      <Td>{events.includes('*') ? 'All' : <code className="text-xs">{events.join(', ')}</code>}</Td>
      <Td className="space-x-2 whitespace-nowrap text-muted">
        {goneAt ? <Badge tone="warn">Disabled</Badge> : latest && <DeliveryState delivery={latest} />}
        {latest ? <Time value={latest.createdAt} format="ago" /> : 'None yet'}
      </Td>
    </tr>
  );
}
