import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { currentMember } from '@/app/_server/viewer';
import { ChangeForm } from '@/components/settings/change-form';
import { Card } from '@/components/ui/card';
import { TextField } from '@/components/ui/field';
import { SubmitButton } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { createEndpointAction } from '../actions';
import { EndpointFields } from '../endpoint-fields';

export const metadata: Metadata = { title: 'New endpoint' };

export default async function NewEndpointPage({ params }: { params: Promise<{ slug: string }> }): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  return (
    <div className="max-w-2xl">
      <PageHeader
        back={{ href: `/w/${viewer.slug}/settings/webhooks`, label: 'Webhooks' }}
        title="New endpoint"
        description="The receiver will see each proposal's summary, reason, comments and result."
      />
      <Card>
        <ChangeForm action={createEndpointAction}>
          <TextField label="Name" name="name" placeholder="agent-runner" autoComplete="off" required />
          <EndpointFields />
          <SubmitButton>Create endpoint</SubmitButton>
        </ChangeForm>
      </Card>
    </div>
  );
}
