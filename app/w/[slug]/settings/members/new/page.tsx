import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { currentMember } from '@/app/_server/viewer';
import { PageHeader } from '@/components/ui/page-header';
import { listScopes } from '@/lib/workspace/list-scopes';
import { InvitationForm } from '../invitation-form';

export const metadata: Metadata = { title: 'Invite a member' };

type Props = { params: Promise<{ slug: string }>; searchParams: Promise<{ support?: unknown }> };

export default async function NewMemberPage({ params, searchParams }: Props): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  const support = (await searchParams).support !== undefined;
  return (
    <div className="max-w-2xl">
      <PageHeader
        back={{ href: `/w/${viewer.slug}/settings/members`, label: 'Members' }}
        title={support ? 'Admit outside support' : 'Invite a member'}
        description={
          support
            ? 'For someone from another team or a vendor. They are marked on every screen, give a ticket and a reason with each decision, and lose access and their unused approvals when the time is up.'
            : 'You get a link to send them. It works once, within 7 days.'
        }
      />
      <InvitationForm support={support} scopes={await listScopes(viewer)} />
    </div>
  );
}
