'use client';

import type { ReactNode } from 'react';
import { useField } from '@/components/editor/document';
import { Topic } from '@/components/editor/layout';
import { Select } from '@/components/ui/field';
import type { Tier } from '@/lib/policy/policy';
import { ConditionBuilder, type Suggestions } from './condition-builder';
import { NameFields } from './name-fields';
import { tierOptions } from './wording';

export function RuleFields({ tiers, suggestions }: { tiers: Tier[]; suggestions: Suggestions }): ReactNode {
  const [tier = '', setTier] = useField<string>('tier');
  const [, setDeny] = useField<boolean>('deny');
  const choose = (name: string): void => {
    setTier(name || undefined);
    setDeny(name ? undefined : true);
  };
  return (
    <>
      <Topic title="Rule" about="Reviewers see its name and title under “Why this tier?”.">
        <NameFields example="large-payments" />
      </Topic>
      <Topic title="What it does" about="A rule only raises or denies. Of several that match, the strictest wins.">
        <ConditionBuilder suggestions={suggestions} required />
        <Select label="Then" name="tier" value={tier} onChange={({ target }) => choose(target.value)}>
          {tierOptions(tiers).map(([name, words]) => (
            <option key={name} value={name}>
              Raise to at least {words}
            </option>
          ))}
          <option value="">Deny</option>
        </Select>
      </Topic>
    </>
  );
}
