import type { ReactNode } from 'react';
import type { Json } from '@/lib/base/json';
import { Untrusted } from './untrusted';

const LONG_CHARACTERS = 400;
const LONG_LINES = 6;

/** Any value from an agent or a target. A long one scrolls in its own box, so that it cannot bury what follows. */
export function Value({ value }: { value: Json }): ReactNode {
  if (value === '') return <span className="text-muted italic">empty</span>;
  const isText = typeof value === 'string';
  const text = isText ? value : JSON.stringify(value, null, 2);
  const shown = (
    <Untrusted text={text} className={isText ? 'whitespace-pre-wrap' : 'font-mono text-xs whitespace-pre-wrap'} />
  );
  if (text.length <= LONG_CHARACTERS && text.split('\n').length <= LONG_LINES) return shown;
  return (
    <span tabIndex={0} className="block max-h-48 overflow-y-auto rounded-md border bg-sunken px-2.5 py-1.5">
      {shown}
    </span>
  );
}
