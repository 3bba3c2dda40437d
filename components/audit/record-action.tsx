import type { ReactNode } from 'react';
import { impactLooks } from '@/components/action/impact';
import { Amount } from '@/components/ui/amount';
import { Section } from '@/components/ui/card';
import { Fact, Facts } from '@/components/ui/facts';
import { formatCount } from '@/components/ui/format';
import type { FullProposal } from '@/lib/proposals/public-form';
import { Item, Whole, WholeFact } from './whole';

type Props = { action: NonNullable<FullProposal['action']> };

export function RecordAction({ action }: Props): ReactNode {
  return (
    <Section title="Action">
      <Facts>
        <Fact label="Impact">{impactLooks[action.impact].name}</Fact>
        <Fact label="Resources">{formatCount(action.resourceCount)}</Fact>
        {action.cost && (
          <Fact label="Cost">
            <Amount value={action.cost} />
          </Fact>
        )}
        <WholeFact label="Outside recipients" value={action.recipients.join(', ') || null} />
        <WholeFact label="Target" value={action.connection} />
        <WholeFact label="Scope" value={action.requiredScope} />
        <WholeFact label="Area" value={action.area} />
        <WholeFact label="Labels" value={action.labels.join(', ') || null} />
        <WholeFact label="Arguments" value={action.arguments} />
        <WholeFact label="Afterwards" value={action.afterwards} />
        {action.details.map(({ label, value }, index) => (
          <WholeFact key={index} label={<Whole value={label} />} value={value} />
        ))}
        <WholeFact label="Checked" value={action.conditions.join('\n') || null} />
        {!action.lookedUp && <Fact label="Looked up">Nothing: its facts rest on the agent’s arguments.</Fact>}
      </Facts>
    </Section>
  );
}

export function RecordResources({ action }: Props): ReactNode {
  if (action.resources.length === 0) return null;
  return (
    <Section title="Resources">
      <ol aria-label="Resources">
        {action.resources.map(({ id, version, label, why, before, after }) => (
          <Item key={id}>
            <p>
              <span className="font-medium">
                <Whole value={id} />
              </span>
              , version <Whole value={version} />
            </p>
            <Facts className="mt-1 space-y-0.5!">
              <WholeFact label="Label" value={label} />
              <WholeFact label="Why" value={why} />
              <WholeFact label="Before" value={before} />
              <WholeFact label="After" value={after ?? (before === null ? null : 'Deleted')} />
            </Facts>
          </Item>
        ))}
      </ol>
    </Section>
  );
}
