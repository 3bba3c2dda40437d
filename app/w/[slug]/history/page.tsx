import { History } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type SearchParams, withQuery } from '@/app/_server/address';
import { currentMember } from '@/app/_server/viewer';
import { FilterBar } from '@/components/inbox/filter-bar';
import { RowKeys } from '@/components/inbox/row-keys';
import { SteadyRows } from '@/components/inbox/steady-rows';
import { EmptyState } from '@/components/ui/empty-state';
import { LiveRefresh } from '@/components/ui/live';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { historyQuerySchema, historyStatuses, listHistory } from '@/lib/proposals/inbox/list-history';

export const metadata: Metadata = { title: 'History' };

type Props = { params: Promise<{ slug: string }>; searchParams: SearchParams };

export default async function HistoryPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { slug } = await params;
  const member = await currentMember(slug);
  const query = historyQuerySchema.parse(await searchParams);
  const { before, ...filters } = query;
  const { rows, olderCursor, choices } = await listHistory(member, query);
  const path = `/w/${slug}/history`;
  return (
    <>
      <PageHeader title="History" />
      <FilterBar path={path} values={filters} choices={choices} statuses={historyStatuses} />
      {rows.length > 0 ? (
        <SteadyRows key={withQuery('', query)} slug={slug} label="Proposals" rows={rows} />
      ) : (
        <EmptyState
          icon={<History />}
          title={Object.values(query).some(Boolean) ? 'No proposal matches' : 'No proposals yet'}
        >
          Everything that an agent proposes is listed here, whatever became of it.
        </EmptyState>
      )}
      <Pager
        newest={before && withQuery(path, filters)}
        older={olderCursor && withQuery(path, { ...filters, before: olderCursor })}
      />
      <RowKeys />
      <LiveRefresh />
    </>
  );
}
