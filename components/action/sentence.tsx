import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { shorten } from '@/components/ui/format';
import { Untrusted } from '@/components/ui/untrusted';
import type { SummaryPart } from '@/lib/action/action';
import { markText } from '@/lib/base/untrusted-text';

const LONGEST_VALUE = 80;
const ALWAYS_FITS = 100;

export function isShortened(parts: SummaryPart[]): boolean {
  return parts.some(({ text, filled }) => filled && text.length > LONGEST_VALUE);
}

/** The server's sentence. Filled-in values are set apart, and none can be long enough to push the figures away. */
export function Sentence({ parts, heading: Heading }: { parts: SummaryPart[]; heading: 'h1' | 'h2' }): ReactNode {
  const shown = parts.map(({ text, filled }) => ({ filled, text: filled ? shorten(text, LONGEST_VALUE) : text }));
  const mayScroll = markText(shown.map(({ text }) => text).join('')).length > ALWAYS_FITS;
  return (
    <Heading
      tabIndex={mayScroll ? 0 : undefined}
      className={clsx(
        'text-lg/7 font-semibold tracking-tight sm:text-xl/8',
        mayScroll && 'max-h-28 overflow-y-auto sm:max-h-32',
      )}
    >
      {shown.map(({ text, filled }, index) =>
        filled ? <Untrusted key={index} text={text} className="rounded bg-hover box-decoration-clone px-1" /> : text,
      )}
    </Heading>
  );
}
