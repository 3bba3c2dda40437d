'use client';

import { type ReactNode, useState } from 'react';
import { impactLooks } from '@/components/action/impact';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/field';
import { SubmitButton } from '@/components/ui/form';
import { plural } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Untrusted } from '@/components/ui/untrusted';
import type { Listing } from '@/lib/workspace/operations/import-drafts';

/** What can be imported, to tick, and what cannot, with why. */
export function ImportList({ listing: { importable, skipped } }: { listing: Listing }): ReactNode {
  const free = importable.filter(({ taken }) => !taken).map(({ name }) => name);
  const [chosen, setChosen] = useState<string[]>([]);
  const ticked = free.filter((name) => chosen.includes(name));
  return (
    <div className="space-y-3">
      <Card flush className="divide-y">
        <Checkbox
          label={<span className="font-medium">Select all</span>}
          className="bg-sunken px-4 py-2.5"
          disabled={free.length === 0}
          checked={free.length > 0 && ticked.length === free.length}
          onChange={({ target }) => setChosen(target.checked ? free : [])}
        />
        {importable.map(({ name, title, call, suggestedImpact, taken }) => (
          <div key={name} className="flex flex-wrap items-start justify-between gap-x-4 gap-y-1 px-4 py-2.5">
            <Checkbox
              label={<code className="text-[13px] font-medium wrap-anywhere">{name}</code>}
              hint={<Untrusted text={call ? `${title} · ${call}` : title} />}
              name="names[]"
              value={name}
              className="min-w-0 flex-1 basis-56"
              disabled={taken}
              checked={ticked.includes(name)}
              onChange={({ target }) =>
                setChosen(target.checked ? [...ticked, name] : ticked.filter((other) => other !== name))
              }
            />
            {taken && <Badge>Exists already</Badge>}
            {!taken && suggestedImpact && <Badge>Source says: {impactLooks[suggestedImpact].name.toLowerCase()}</Badge>}
          </div>
        ))}
      </Card>
      {skipped.length > 0 && (
        <Notice tone="warn" title={`${plural(skipped.length, 'entry', 'entries')} cannot be imported`}>
          <ul>
            {skipped.map(({ name, reason }, index) => (
              <li key={index}>
                <Untrusted text={`${name}: ${reason}`} />
              </li>
            ))}
          </ul>
        </Notice>
      )}
      <SubmitButton name="step" value="import" disabled={ticked.length === 0}>
        Import {ticked.length > 0 && plural(ticked.length, 'draft')}
      </SubmitButton>
    </div>
  );
}
