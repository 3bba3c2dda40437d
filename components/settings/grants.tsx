import type { ReactNode } from 'react';
import { TextArea } from '@/components/ui/field';

const SHOWN = 3;

export function GrantList({ grants }: { grants: string[] }): ReactNode {
  if (grants.length === 0) return <span className="text-muted">Nothing</span>;
  if (grants.includes('*')) return 'Everything';
  return (
    <span className="flex flex-wrap items-center gap-1">
      {grants.slice(0, SHOWN).map((grant) => (
        <code key={grant} className="rounded bg-hover px-1.5 py-0.5 text-xs">
          {grant}
        </code>
      ))}
      {grants.length > SHOWN && <span className="text-xs text-muted">and {grants.length - SHOWN} more</span>}
    </span>
  );
}

type FieldProps = { verb: 'approve' | 'propose'; grants?: string[]; scopes: string[] };

export function GrantsField({ verb, grants = [], scopes }: FieldProps): ReactNode {
  return (
    <TextArea
      label="Grants"
      name="grants"
      mono
      rows={Math.min(Math.max(grants.length + 1, 3), 10)}
      defaultValue={grants.join('\n')}
      hint={
        <>
          What they may {verb}, one a line: <code>billing.refund</code>, <code>project.*@p_42</code> for one area, or{' '}
          <code>*</code> for everything.
          {scopes.length > 0 && (
            <span className="mt-1 block">
              Scopes in use here: <code>{scopes.join(', ')}</code>
            </span>
          )}
        </>
      }
    />
  );
}
