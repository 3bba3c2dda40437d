'use client';

import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code-block';
import { formatCount } from '@/components/ui/format';
import type { Effect } from '@/lib/action/action';
import { LongList } from './long-list';
import { requestText } from './request-text';

export function Requests({ effects }: { effects: Effect[] }): ReactNode {
  if (effects.every(({ kind }) => kind === 'agent')) {
    return <p className="text-muted">The gate sends none. It gives the agent a permit for these arguments.</p>;
  }
  return (
    <LongList of="requests" items={effects} pageSize={5}>
      {(page) =>
        page.map(({ item, index }) => (
          <CodeBlock
            key={index}
            label={`Request ${formatCount(index + 1)} of ${formatCount(effects.length)}`}
            code={requestText(item)}
          />
        ))
      }
    </LongList>
  );
}
