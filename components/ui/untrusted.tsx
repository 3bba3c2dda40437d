import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type TextPiece, inspectText, markText } from '@/lib/base/untrusted-text';

/** Past this, markers are written into the text instead of each being an element. */
const MOST_PIECES = 200;

const marker = 'mx-px rounded-sm bg-warn-soft px-1 font-mono text-[0.8em] font-medium text-warn ring-1 ring-warn/40';

/** Text from an agent or a target. It stays text, cannot reorder what surrounds it, and has its tricks marked. */
export function Untrusted({ text, dir, className }: { text: string; dir?: 'ltr'; className?: string }): ReactNode {
  const pieces = inspectText(text);
  return (
    <bdi dir={dir} className={clsx('wrap-anywhere', className)}>
      {pieces.length > MOST_PIECES ? markText(text) : pieces.map(show)}
    </bdi>
  );
}

function show({ kind, text }: TextPiece, index: number): ReactNode {
  if (kind === 'plain') return text;
  if (kind === 'hidden') {
    return (
      <mark key={index} dir="ltr" title="An invisible or direction-changing character" className={marker}>
        {text}
      </mark>
    );
  }
  return (
    <span key={index} title="Written with letters that imitate another alphabet's">
      <span className="underline decoration-warn decoration-wavy">{text}</span>{' '}
      <mark className={marker}>look-alike</mark>
    </span>
  );
}
