'use client';

import { X } from 'lucide-react';
import Link from 'next/link';
import { useParams, usePathname, useRouter } from 'next/navigation';
import { type ReactNode, createContext, use, useEffect, useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code-block';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Untrusted } from '@/components/ui/untrusted';
import type { Affected } from '@/lib/workspace/change-authority';

export type Report = {
  message: string;
  revoked: Affected['revoked'];
  /** A key or a link, which the gate cannot show again. */
  secret?: { label: string; value: string; advice: string };
  /** The page to move to, where the report is then shown. */
  goTo?: string;
};

/** Null says that the last change was refused. */
type Show = (report: Report | null) => void;

const ShowReport = createContext<Show>(() => {});

export function useShowReport(): Show {
  return use(ShowReport);
}

/** Says what the last change did. It lives above the pages, because a change often removes the form that made it. */
export function ChangeReports({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const path = usePathname();
  const [report, setReport] = useState<Report | null>(null);
  const [lastPath, setLastPath] = useState(path);
  if (path !== lastPath) {
    setLastPath(path);
    if (report?.goTo !== path) setReport(null);
  }
  const show: Show = (next) => {
    // An older "saved" would contradict a refusal, but a secret that has not been copied must stay.
    setReport((shown) => next ?? (shown?.secret ? shown : null));
    if (next?.goTo) router.push(next.goTo);
  };
  return (
    <ShowReport value={show}>
      {report && (report.goTo ?? path) === path && <ReportNotice report={report} onDismiss={() => setReport(null)} />}
      {children}
    </ShowReport>
  );
}

function ReportNotice({ report, onDismiss }: { report: Report; onDismiss: () => void }): ReactNode {
  const { message, revoked, secret } = report;
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => notice.current?.focus(), [report]);
  return (
    <div ref={notice} tabIndex={-1} role="status" className="relative mb-6 max-w-2xl scroll-mt-20 outline-none">
      <Notice tone={revoked.length > 0 ? 'warn' : 'ok'} title={message} className="pr-11">
        {(secret || revoked.length > 0) && (
          <div className="space-y-2">
            {secret && <p>{secret.advice}</p>}
            {secret && <CodeBlock label={secret.label} code={secret.value} />}
            {revoked.length > 0 && <Revoked proposals={revoked} />}
          </div>
        )}
      </Notice>
      <Button variant="ghost" size="sm" aria-label="Dismiss" onClick={onDismiss} className="absolute top-1.5 right-1.5">
        <X />
      </Button>
    </div>
  );
}

function Revoked({ proposals }: { proposals: Report['revoked'] }): ReactNode {
  const { slug } = useParams<{ slug: string }>();
  return (
    <>
      <p>This revoked {plural(proposals.length, 'open proposal')}:</p>
      <ul className="max-h-64 space-y-1.5 overflow-y-auto">
        {proposals.map(({ id, summary, reason, reissued, successor }) => (
          <li key={id}>
            <Link href={`/w/${slug}/proposals/${id}`} prefetch={false} className="link">
              <Untrusted text={summary} />
            </Link>
            <p className="text-xs text-muted">
              {reason}{' '}
              {successor?.denial ? 'It is now denied.' : reissued && 'It is being proposed again, with no approvals.'}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
