import { FileCheck } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { currentMember, orNotFound } from '@/app/_server/viewer';
import { BacktestPanel } from '@/components/policy/backtest-panel';
import { OpenProposals } from '@/components/policy/open-proposals';
import { PolicyDiff } from '@/components/policy/policy-diff';
import { ChangeForm } from '@/components/settings/change-form';
import { Card, Section } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { TextArea } from '@/components/ui/field';
import { SubmitButton } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { digest } from '@/lib/base/canonical';
import { BACKTEST_DAYS } from '@/lib/policy/backtest';
import type { Source } from '@/lib/workspace/policy/candidate';
import { describePolicy } from '@/lib/workspace/policy/describe-policy';
import { type Preview, previewPolicy } from '@/lib/workspace/policy/preview-policy';
import { type PageProps, versionIn } from '../../editor-input';
import { discardDraftAction, publishAction } from '../actions';
import { Overtaken } from './overtaken';

export const metadata: Metadata = { title: 'Review and publish' };

/** What publishing the admin's draft would do; with `?restore=`, what rolling back to that version would. */
export default async function ReviewPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  const source = versionIn((await searchParams).restore) ?? 'draft';
  const draft = source === 'draft' ? await describePolicy(viewer) : null;
  const hasDraft = draft !== null && draft.changes.length > 0;
  const preview = !draft || (hasDraft && !draft.overtaken) ? await orNotFound(previewPolicy(viewer, source)) : null;
  const home = `/w/${viewer.slug}`;
  return (
    <div className="max-w-3xl">
      <PageHeader
        back={{ href: `${home}/settings/policy`, label: 'Policy' }}
        title={source === 'draft' ? 'Review and publish' : `Roll back to version ${source}`}
        description={source !== 'draft' && 'It is published as a new version, so history stays as it was.'}
        actions={
          hasDraft && (
            <ChangeForm action={discardDraftAction} hidden={{ seen: digest(draft.policy) }}>
              <SubmitButton variant="danger">Discard draft</SubmitButton>
            </ChangeForm>
          )
        }
      />
      {draft?.overtaken ? (
        <Overtaken inForce={draft.inForce} mine={draft.changes} {...draft.overtaken} />
      ) : preview && preview.changes.length > 0 ? (
        <Consequences preview={preview} source={source} home={home} />
      ) : (
        <EmptyState icon={<FileCheck />} title="Nothing to publish">
          {draft ? 'You have no unpublished changes.' : 'That version is the same as the one in force.'}
        </EmptyState>
      )}
    </div>
  );
}

function Consequences({ preview, source, home }: { preview: Preview; source: Source; home: string }): ReactNode {
  const { replaces, seen, changes, warnings } = preview;
  const candidate = { source: String(source), seen };
  return (
    <div className="space-y-8">
      <Section title="What changes" description={`Compared with version ${replaces}, which is in force.`}>
        <PolicyDiff changes={changes} />
        {warnings.length > 0 && (
          <Notice tone="warn" title="Look at these before you publish">
            <ul className="max-h-48 space-y-1 overflow-y-auto" tabIndex={0}>
              {warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </Notice>
        )}
      </Section>
      <Section title="Open proposals" description="What publishing now would do to them.">
        <OpenProposals preview={preview} home={home} />
      </Section>
      <Section title="Backtest" description={`The last ${BACKTEST_DAYS} days, decided again under this policy.`}>
        <BacktestPanel
          key={seen}
          source={`${home}/settings/policy/backtest?${new URLSearchParams(candidate)}`}
          home={home}
        />
      </Section>
      <Section title="Publish">
        <Card>
          <ChangeForm action={publishAction} hidden={{ ...candidate, replaces: String(replaces) }}>
            <TextArea
              label="Note"
              name="note"
              rows={2}
              required
              placeholder="What changes, and why"
              defaultValue={source === 'draft' ? '' : `Roll back to version ${source}`}
              hint="It stays with the version and in the audit log."
            />
            <SubmitButton>Publish version {replaces + 1}</SubmitButton>
          </ChangeForm>
        </Card>
      </Section>
    </div>
  );
}
