import type { ReactNode } from 'react';
import { Fact } from '@/components/ui/facts';
import { Untrusted } from '@/components/ui/untrusted';

/** As `Value`, but with nothing behind a scroll bar, which paper would cut off. */
export function Whole({ value }: { value: unknown }): ReactNode {
  return typeof value === 'string' && value !== '' ? (
    <Untrusted text={value} className="whitespace-pre-wrap" />
  ) : (
    <Untrusted text={JSON.stringify(value)} dir="ltr" className="font-mono text-xs" />
  );
}

/** Left out when there is nothing to say. */
export function WholeFact({ label, value }: { label: ReactNode; value: unknown }): ReactNode {
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return null;
  return (
    <Fact label={label}>
      <Whole value={value} />
    </Fact>
  );
}

/** One of a list's items, kept on one page where it fits. */
export function Item({ children }: { children: ReactNode }): ReactNode {
  return <li className="break-inside-avoid border-t py-2 text-[13px]/5">{children}</li>;
}
