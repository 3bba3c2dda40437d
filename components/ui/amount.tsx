import type { ReactNode } from 'react';
import { type Money, formatMoney } from '@/lib/base/money';

/** Money in its own currency, written the same way for every reviewer. */
export function Amount({ value }: { value: Money }): ReactNode {
  return (
    <data value={`${value.amount} ${value.currency}`} className="whitespace-nowrap">
      {formatMoney(value)}
    </data>
  );
}
