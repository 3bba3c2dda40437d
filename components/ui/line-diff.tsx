'use client';

import { clsx } from 'clsx';
import { diffLines } from 'diff';
import { type ReactNode, useMemo, useState } from 'react';
import { plural } from './format';
import { Untrusted } from './untrusted';

const CONTEXT_LINES = 3;
/** Diffing is quadratic. Past this many edits the old text is shown removed and the new one added. */
const MOST_EDITS = 2000;

type Run = { value: string; added?: boolean; removed?: boolean };

export function LineDiff({ before, after }: { before: string; after: string }): ReactNode {
  const runs = useMemo<Run[]>(
    () =>
      diffLines(before, after, { maxEditLength: MOST_EDITS }) ?? [
        { value: before, removed: true },
        { value: after, added: true },
      ],
    [before, after],
  );
  return (
    <div
      tabIndex={0}
      dir="ltr"
      className="relative max-h-[32rem] overflow-y-auto rounded-md border font-mono text-xs/5"
    >
      {runs.map((run, index) => {
        const lines = run.value.replace(/\r?\n$/, '').split(/\r?\n/);
        if (run.added || run.removed) return <Lines key={index} lines={lines} sign={run.added ? '+' : '−'} />;
        return <Unchanged key={index} lines={lines} first={index === 0} last={index === runs.length - 1} />;
      })}
    </div>
  );
}

function Unchanged({ lines, first, last }: { lines: string[]; first: boolean; last: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const [from, to] = [first ? 0 : CONTEXT_LINES, lines.length - (last ? 0 : CONTEXT_LINES)];
  if (open || to - from < 2) return <Lines lines={lines} />;
  return (
    <>
      <Lines lines={lines.slice(0, from)} />
      <button
        type="button"
        onClick={() => setOpen(true)}
        className="block w-full bg-sunken py-0.5 pl-6 text-left font-sans text-muted -outline-offset-2 hover:text-accent"
      >
        Show {plural(to - from, 'unchanged line')}
      </button>
      <Lines lines={lines.slice(to)} />
    </>
  );
}

function Lines({ lines, sign }: { lines: string[]; sign?: '+' | '−' }): ReactNode {
  const Line = sign === '+' ? 'ins' : sign === '−' ? 'del' : 'div';
  return lines.map((line, index) => (
    <Line
      key={index}
      className={clsx('flex no-underline', sign === '+' && 'bg-ok-soft', sign === '−' && 'bg-warn-soft')}
    >
      <span className="w-6 shrink-0 text-center text-muted select-none">{sign ?? '\u00a0'}</span>
      <Untrusted text={line} dir="ltr" className="min-w-0 pr-2 whitespace-pre-wrap" />
    </Line>
  ));
}
