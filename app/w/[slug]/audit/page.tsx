import { Download, ScrollText, ShieldCheck } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { type SearchParams, withQuery } from '@/app/_server/address';
import { currentMember, orNotFound } from '@/app/_server/viewer';
import { EventList } from '@/components/audit/event-list';
import { LogFilters } from '@/components/audit/log-filters';
import { Utc } from '@/components/audit/utc';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { fieldErrors } from '@/lib/base/validate';
import { browseLog } from '@/lib/workspace/evidence/browse-log';
import { logQuerySchema } from '@/lib/workspace/evidence/log-query';
import { auditRoles } from '@/lib/workspace/evidence/read-as-auditor';

export const metadata: Metadata = { title: 'Audit log' };

type Props = { params: Promise<{ slug: string }>; searchParams: SearchParams };

export default async function AuditPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { slug } = await params;
  const member = await currentMember(slug, auditRoles);
  const given = await searchParams;
  const { data: query, error } = logQuerySchema.safeParse(given);
  const { events, older, choices, checkpoint, behind } = await orNotFound(browseLog(member, query ?? null));
  const errors = error ? fieldErrors(error) : [];
  const { before, ...filters } = asText(query ?? given);
  const filtered = Object.keys(filters).length > 0;
  const path = `/w/${slug}/audit`;
  return (
    <>
      <PageHeader
        title="Audit log"
        actions={Object.entries({ csv: 'CSV', jsonl: 'JSON Lines' }).map(
          ([format, name]) =>
            query && (
              <a key={format} href={withQuery(`${path}/export`, { ...filters, format })} className={buttonClass()}>
                <Download /> {filtered ? `Matches as ${name}` : `Export ${name}`}
              </a>
            ),
        )}
      />
      <div className="space-y-4">
        {checkpoint && (
          <p className="-mt-3 flex gap-1.5 text-muted">
            <ShieldCheck className="mt-0.5 text-ok" />
            <span>
              {plural(checkpoint.sequence, 'event')} sealed, last at <Utc value={checkpoint.at} />. Check an unfiltered
              JSON Lines export offline with <code className="text-xs whitespace-nowrap">countersign verify</code> and
              the{' '}
              <a href="/.well-known/jwks.json" download className="link">
                public keys
              </a>
              , and keep this{' '}
              <a href={`${path}/checkpoint`} className="link">
                checkpoint
              </a>{' '}
              to hold later exports against.
            </span>
          </p>
        )}
        {behind && (
          <Notice tone="warn" title="The newest events are not sealed yet">
            They are missing here until a worker catches up. An export seals them first.
          </Notice>
        )}
        <LogFilters key={withQuery('', filters)} path={path} values={filters} errors={errors} choices={choices} />
        {events.length > 0 ? (
          <EventList path={path} events={events} />
        ) : (
          <EmptyState icon={<ScrollText />} title={error ? 'This address has a mistake' : 'No event matches'}>
            {errors.map(({ path, message }) => `${path}: ${message}.`).join(' ') ||
              'Ids must match exactly. A proposal that retention has purged is no longer found by its resources.'}
          </EmptyState>
        )}
      </div>
      <Pager
        newest={before && withQuery(path, filters)}
        older={older ? withQuery(path, { ...filters, before: String(older) }) : null}
      />
    </>
  );
}

/** The filters that are set, as the form and an address write them. */
function asText(query: Record<string, unknown>): Record<string, string> {
  const write = (value: unknown): string =>
    value instanceof Date ? value.toISOString().replace(/(:00)?\.000Z$|Z$/, '') : String(value);
  return Object.fromEntries(Object.entries(query).flatMap(([name, value]) => (value ? [[name, write(value)]] : [])));
}
