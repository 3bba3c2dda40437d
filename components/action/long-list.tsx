'use client';

import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { Checkbox, TextField } from '@/components/ui/field';
import { formatCount } from '@/components/ui/format';
import { RangePager } from '@/components/ui/pager';
import { textConcerns } from '@/lib/base/untrusted-text';
import { textsIn } from './texts-in';

type Props<Item> = {
  /** What the items are, in the plural. */
  of: string;
  items: Item[];
  pageSize: number;
  /** Draws one page. `index` is an item's place in the whole list. */
  children: (page: { item: Item; index: number }[]) => ReactNode;
};

/** Pages and filters a list, so that its last item is as easy to reach as its first. */
export function LongList<Item>({ of, items, pageSize, children }: Props<Item>): ReactNode {
  const [{ filter, markedOnly, page }, setView] = useState({ filter: '', markedOnly: false, page: 0 });
  const entries = useMemo(() => items.map(describe), [items]);
  const wanted = useDeferredValue(filter.trim().toLowerCase());
  const matches = entries.filter(({ text, marked }) => text.includes(wanted) && (marked || !markedOnly));
  const markedCount = entries.filter(({ marked }) => marked).length;
  const shownPage = Math.min(page, Math.max(0, Math.ceil(matches.length / pageSize) - 1));
  return (
    <div className="space-y-3">
      {items.length > pageSize && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <TextField
            type="search"
            label={`Filter ${of}`}
            hideLabel
            placeholder={`Filter ${formatCount(items.length)} ${of}`}
            className="grow basis-56"
            onChange={({ target }) => setView({ filter: target.value, markedOnly, page: 0 })}
          />
          {markedCount > 0 && (
            <Checkbox
              label={`Only the ${formatCount(markedCount)} with marked text`}
              onChange={({ target }) => setView({ filter, markedOnly: target.checked, page: 0 })}
            />
          )}
        </div>
      )}
      {matches.length === 0 ? (
        <p className="rounded-lg border border-dashed p-4 text-center text-muted">None of the {of} match.</p>
      ) : (
        children(matches.slice(shownPage * pageSize, (shownPage + 1) * pageSize))
      )}
      <RangePager
        of={of}
        page={shownPage}
        pageSize={pageSize}
        total={matches.length}
        onPage={(to) => setView({ filter, markedOnly, page: to })}
      />
    </div>
  );
}

function describe<Item>(item: Item, index: number): { item: Item; index: number; text: string; marked: boolean } {
  const text = [...textsIn(item)].join('\n');
  return {
    item,
    index,
    text: text.toLowerCase(),
    marked: textConcerns([text]).some((concern) => concern !== 'markup'),
  };
}
