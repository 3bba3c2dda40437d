'use client';

import { X } from 'lucide-react';
import Link from 'next/link';
import { useParams, usePathname, useRouter } from 'next/navigation';
import {
  type ReactNode,
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useSuccessions } from '@/components/review/use-successions';
import { successionWords } from '@/components/review/wording';
import { Button } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code-block';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Untrusted } from '@/components/ui/untrusted';
import type { Affected, Trouble } from '@/lib/workspace/change-authority';
import { TroubleList } from './trouble-list';

export type Report = Partial<Trouble> & {
  message: string;
  refused?: true;
  revoked: Affected['revoked'];
  /** A key or a link, which the gate cannot show again. It replaces an earlier one `of` the same thing. */
  secret?: { label: string; value: string; advice: string; of?: string };
  /** The page to move to, where the report is then shown. */
  goTo?: string;
};

/** Null says that the last change was refused. */
type Show = (report: Report | null) => void;

const ShowReport = createContext<Show>(() => {});

export function useShowReport(): Show {
  return use(ShowReport);
}

type Shown = { report: Report; path: string };

/**
 * Says what the last change did. It lives above the pages, because a change often removes the form that made it. A
 * report with a secret stays on its page until it is dismissed, or until that secret is replaced.
 */
export function ChangeReports({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const path = usePathname();
  const [shown, setShown] = useState<Shown[]>([]);
  const [lastPath, setLastPath] = useState(path);
  if (path !== lastPath) {
    setLastPath(path);
    setShown(shown.filter((one) => one.report.secret || one.path === path));
  }
  const show: Show = (next) => {
    const stays = ({ report: { secret } }: Shown): boolean =>
      secret !== undefined && secret.value !== next?.secret?.value && !(secret.of && secret.of === next?.secret?.of);
    setShown((earlier) => [...(next ? [{ report: next, path: next.goTo ?? path }] : []), ...earlier.filter(stays)]);
    if (next?.goTo) router.push(next.goTo);
  };
  return (
    <ShowReport value={show}>
      {shown.map(
        (one, index) =>
          one.path === path && (
            <ReportNotice
              key={one.report.secret?.value ?? 'plain'}
              report={one.report}
              isNewest={index === 0}
              onDismiss={() => setShown(shown.filter((other) => other !== one))}
            />
          ),
      )}
      {children}
    </ShowReport>
  );
}

type NoticeProps = { report: Report; isNewest: boolean; onDismiss: () => void };

function ReportNotice({ report, isNewest, onDismiss }: NoticeProps): ReactNode {
  const { message, revoked, secret, warnings = [], stranded = [] } = report;
  const notice = useRef<HTMLDivElement>(null);
  // The page moves as the report appears, and not later under a click. The focus waits for a dialog or the router.
  const reveal = useEffectEvent(() => isNewest && notice.current?.scrollIntoView({ block: 'nearest' }));
  const announce = useEffectEvent(() => isNewest && notice.current?.focus({ preventScroll: true }));
  useLayoutEffect(() => void reveal(), [report]);
  useEffect(() => void announce(), [report]);
  const troubled = revoked.length + warnings.length + stranded.length > 0;
  return (
    <div
      ref={notice}
      tabIndex={-1}
      role={isNewest ? 'status' : 'note'}
      className="relative mb-6 max-w-2xl scroll-mt-20 outline-none"
    >
      <Notice tone={report.refused ? 'danger' : troubled ? 'warn' : 'ok'} title={message} className="pr-11">
        {(secret || troubled) && (
          <div className="space-y-2">
            {secret && <p>{secret.advice}</p>}
            {secret && <CodeBlock label={secret.label} code={secret.value} />}
            {revoked.length > 0 && <Revoked proposals={revoked} />}
            <TroubleList warnings={warnings} stranded={stranded} />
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
  const successions = useSuccessions(
    proposals.flatMap(({ id, reissued, successor }) => (reissued && !successor ? id : [])),
  );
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
              <Untrusted
                text={successionWords(
                  successions.get(id) ?? {
                    due: reissued,
                    successorStatus: successor && (successor.denial ? 'denied' : 'pending'),
                    noSuccessor: null,
                  },
                )}
              />
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
