import type { ReactNode } from 'react';

/** Evidence is passed between people in different zones, so its times are UTC wherever they are read. */
export function Utc({ value, bare }: { value: Date | string; bare?: boolean }): ReactNode {
  const iso = new Date(value).toISOString();
  return (
    <time dateTime={iso} className="whitespace-nowrap">
      {iso.slice(0, 19).replace('T', ' ')}
      {!bare && ' UTC'}
    </time>
  );
}
