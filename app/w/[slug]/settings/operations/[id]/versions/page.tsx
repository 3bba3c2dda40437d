import { Undo2 } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { currentMember, orNotFound } from '@/app/_server/viewer';
import { CompareForm, VersionTable } from '@/components/editor/versions';
import { ButtonLink } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { LineDiff } from '@/components/ui/line-diff';
import { describeOperation, listOperationVersions } from '@/lib/workspace/operations/describe-operations';
import { type PageProps, versionIn } from '../../../editor-input';
import { OperationHeader } from '../header';

export const metadata: Metadata = { title: 'Operation versions' };

export default async function OperationVersionsPage({
  params,
  searchParams,
}: PageProps<{ id: string }>): Promise<ReactNode> {
  const [{ slug, id }, query] = await Promise.all([params, searchParams]);
  const viewer = await currentMember(slug, ['admin']);
  const operation = await orNotFound(describeOperation(viewer, id));
  const latest = operation.version;
  const to = versionIn(query.to) ?? latest;
  const from = versionIn(query.from) ?? Math.max(to - 1, 1);
  const textOf = async (version: number): Promise<string> =>
    stringify((await orNotFound(describeOperation(viewer, id, version))).definition, { lineWidth: 0 });
  const [before, after, versions] = await Promise.all([textOf(from), textOf(to), listOperationVersions(viewer, id)]);
  const here = `/w/${slug}/settings/operations/${id}`;
  return (
    <div className="max-w-5xl">
      <OperationHeader slug={slug} operation={operation} tab="versions" />
      <div className="space-y-8">
        <Section
          title={from === to ? `Version ${to}` : `Version ${to}, compared with version ${from}`}
          actions={
            <>
              {latest > 1 && <CompareForm from={from} to={to} latest={latest} />}
              {to !== latest && (
                <ButtonLink href={`${here}?restore=${to}`}>
                  <Undo2 /> Restore version {to}
                </ButtonLink>
              )}
            </>
          }
        >
          {from === to ? (
            <CodeBlock label="As in a workspace file" code={after} />
          ) : (
            <LineDiff before={before} after={after} />
          )}
        </Section>
        <Section title="All versions">
          <VersionTable versions={versions} latest={latest} latestWords="Latest" here={`${here}/versions`} />
        </Section>
      </div>
    </div>
  );
}
