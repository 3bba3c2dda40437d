import { Undo2 } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type CurrentMember, currentMember, orNotFound } from '@/app/_server/viewer';
import { AuthorName } from '@/components/editor/author';
import { CompareForm, VersionTable } from '@/components/editor/versions';
import { PolicyDiff } from '@/components/policy/policy-diff';
import { ExceptionTable, RuleTable, TierTable } from '@/components/policy/policy-tables';
import { ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { Time } from '@/components/ui/time';
import { impacts } from '@/lib/action/action';
import { comparePolicyVersions, listPolicyVersions } from '@/lib/workspace/policy/read-versions';
import { type PageProps, versionIn } from '../../editor-input';

export const metadata: Metadata = { title: 'Policy versions' };

/** Every version; with `?to=`, that one, compared with `?from=` or else the one before. */
export default async function VersionsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const viewer = await currentMember((await params).slug, ['admin']);
  const query = await searchParams;
  const [from, to, upTo] = [query.from, query.to, query.upTo].map(versionIn);
  const policyAt = `/w/${viewer.slug}/settings/policy`;
  if (to) return <OneVersion viewer={viewer} from={from ?? Math.max(to - 1, 1)} to={to} policyAt={policyAt} />;

  const { inForce, versions } = await listPolicyVersions(viewer, upTo);
  const oldest = versions.at(-1)?.version ?? 1;
  const here = `${policyAt}/versions`;
  return (
    <>
      <PageHeader
        back={{ href: policyAt, label: 'Policy' }}
        title="Policy versions"
        description="A version never changes, and every decision names the one that made it."
        actions={inForce > 1 && <CompareForm from={inForce - 1} to={inForce} latest={inForce} />}
      />
      <VersionTable versions={versions} latest={inForce} latestWords="In force" here={here} />
      <Pager newest={upTo ? here : null} older={oldest > 1 ? `${here}?upTo=${oldest - 1}` : null} />
    </>
  );
}

type Props = { viewer: CurrentMember; from: number; to: number; policyAt: string };

async function OneVersion({ viewer, from, to, policyAt }: Props): Promise<ReactNode> {
  const { inForce, author, createdAt, note, policy, changes } = await orNotFound(
    comparePolicyVersions(viewer, from, to),
  );
  return (
    <>
      <PageHeader
        back={{ href: `${policyAt}/versions`, label: 'Policy versions' }}
        title={`Version ${to}${to === inForce ? ', in force' : ''}`}
        description={
          <>
            Published by <AuthorName author={author} />, <Time value={createdAt} />
            {note && `: “${note}”`}
          </>
        }
        actions={
          to !== inForce && (
            <ButtonLink href={`${policyAt}/review?restore=${to}`}>
              <Undo2 /> Roll back to this version
            </ButtonLink>
          )
        }
      />
      <div className="space-y-8">
        {inForce > 1 && (
          <Section
            title={`Changes from version ${from}`}
            actions={<CompareForm from={from} to={to} latest={inForce} />}
          >
            <PolicyDiff changes={changes} />
          </Section>
        )}
        <Section
          title="Tiers"
          description={`Defaults: ${impacts.map((impact) => `${policy.defaults[impact]} for ${impact}`).join(', ')}.`}
        >
          <TierTable policy={policy} />
        </Section>
        <Section title="Exceptions">
          <ExceptionTable policy={policy} />
        </Section>
        <Section title="Rules">
          <RuleTable policy={policy} />
        </Section>
      </div>
    </>
  );
}
