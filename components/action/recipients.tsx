import type { ReactNode } from 'react';
import { Section } from '@/components/ui/card';
import { Value } from '@/components/ui/value';
import { LongList } from './long-list';

export function Recipients({ recipients }: { recipients: string[] }): ReactNode {
  if (recipients.length === 0) return null;
  return (
    <Section title="Outside recipients">
      <LongList of="recipients" items={recipients} pageSize={30}>
        {(page) => (
          <ul aria-label="Recipients" className="flex flex-wrap gap-1.5">
            {page.map(({ item, index }) => (
              <li key={index} className="min-w-0 rounded-md border px-2 py-0.5 text-[13px]/5">
                <Value value={item} />
              </li>
            ))}
          </ul>
        )}
      </LongList>
    </Section>
  );
}
