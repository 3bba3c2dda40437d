import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { currentMember, currentUser } from '@/app/_server/viewer';
import { AgentFields } from '@/components/settings/agent-fields';
import { ChangeForm } from '@/components/settings/change-form';
import { Card } from '@/components/ui/card';
import { TextField } from '@/components/ui/field';
import { SubmitButton } from '@/components/ui/form';
import { PageHeader } from '@/components/ui/page-header';
import { listScopes } from '@/lib/workspace/list-scopes';
import { listMembers } from '@/lib/workspace/members/list-members';
import { createAgentAction } from '../actions';

export const metadata: Metadata = { title: 'New agent' };

export default async function NewAgentPage({ params }: { params: Promise<{ slug: string }> }): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  const [{ email }, members, scopes] = await Promise.all([currentUser(), listMembers(viewer), listScopes(viewer)]);
  return (
    <div className="max-w-2xl">
      <PageHeader back={{ href: `/w/${viewer.slug}/settings/agents`, label: 'Agents' }} title="New agent" />
      <Card>
        <ChangeForm action={createAgentAction}>
          <TextField
            label="Name"
            name="name"
            placeholder="support-bot"
            hint="Reviewers see it, and rules can refer to it. It cannot be changed later."
            autoComplete="off"
            required
          />
          <AgentFields owner={email} members={members} scopes={scopes} />
          <SubmitButton>Create agent</SubmitButton>
        </ChangeForm>
      </Card>
    </div>
  );
}
