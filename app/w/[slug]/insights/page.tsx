import { Braces, ChartColumn } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import type { SearchParams } from '@/app/_server/address';
import { currentMember } from '@/app/_server/viewer';
import { Headlines } from '@/components/insights/headlines';
import { InsightsFilters } from '@/components/insights/insights-filters';
import { Suggestions } from '@/components/insights/suggestions';
import { RefusalBars, ReviewerTable, WorkTable } from '@/components/insights/tables';
import { WorkChart } from '@/components/insights/work-chart';
import { buttonClass } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QUICK_SECONDS, insightsQuerySchema } from '@/lib/insights/insights';
import { readInsights } from '@/lib/insights/read-insights';
import { openAsDraft } from './actions';

export const metadata: Metadata = { title: 'Insights' };

type Props = { params: Promise<{ slug: string }>; searchParams: SearchParams };

export default async function InsightsPage({ params, searchParams }: Props): Promise<ReactNode> {
  const member = await currentMember((await params).slug);
  const parsed = insightsQuerySchema.safeParse(await searchParams);
  const query = parsed.data ?? insightsQuerySchema.parse({});
  const { insights, agents, operations } = await readInsights(member, query);
  const path = `/w/${member.slug}/insights`;
  const narrowed = (change = {}): string =>
    `?${new URLSearchParams(Object.entries({ ...query, ...change }).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])))}`;

  return (
    <>
      <PageHeader
        title="Insights"
        description="Useful work beside what it cost in mistakes, attention and money."
        actions={
          <a href={`${path}/json${narrowed()}`} className={buttonClass()}>
            <Braces />
            JSON
          </a>
        }
      />
      <div className="space-y-8">
        {parsed.error && (
          <Notice tone="warn" title="That address has a filter that is not valid, so this shows the last 30 days." />
        )}
        <InsightsFilters key={narrowed()} path={path} query={query} agents={agents} operations={operations} />
        {insights.totals.proposed === 0 && insights.refusals.length === 0 ? (
          <EmptyState icon={<ChartColumn />} title="Nothing was proposed in this period">
            Figures appear here as soon as an agent proposes something.
          </EmptyState>
        ) : (
          <>
            <Headlines totals={insights.totals} reviewers={insights.reviewers} />
            <Suggestions suggestions={insights.suggestions} open={member.role === 'admin' ? openAsDraft : null} />
            <div className="grid gap-8 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
              <Section title={`Proposals by ${insights.step}`}>
                <WorkChart series={insights.series} step={insights.step} until={insights.until} />
              </Section>
              <Section title="Refusals by cause">
                <RefusalBars refusals={insights.refusals} />
              </Section>
            </div>
            <Section title="By operation">
              <WorkTable
                of="Operation"
                rows={insights.operations}
                href={(operation) => path + narrowed({ operation })}
              />
            </Section>
            <Section title="By agent">
              <WorkTable of="Agent" rows={insights.agents} href={(agent) => path + narrowed({ agent })} />
            </Section>
            <Section
              title="Review burden"
              description={`Quick means within ${QUICK_SECONDS} seconds of opening the proposal, or without opening it. A high share suggests review that has become a habit.`}
            >
              <ReviewerTable reviewers={insights.reviewers} />
            </Section>
          </>
        )}
      </div>
    </>
  );
}
