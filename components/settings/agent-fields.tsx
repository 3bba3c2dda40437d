import type { ReactNode } from 'react';
import { Disclosure } from '@/components/ui/disclosure';
import { Select, TextField } from '@/components/ui/field';
import { formatCount } from '@/components/ui/format';
import { defaultAgentLimits } from '@/lib/base/limits';
import type { ListedAgent } from '@/lib/workspace/agents/list-agents';
import type { ListedMember } from '@/lib/workspace/members/list-members';
import { GrantsField } from './grants';

const limitLabels = [
  ['perMinute', 'Proposals a minute'],
  ['open', 'Open proposals'],
  ['waits', 'Waiting requests'],
] as const;

type Props = { agent?: ListedAgent; owner: string; members: ListedMember[]; scopes: string[] };

export function AgentFields({ agent, owner, members, scopes }: Props): ReactNode {
  const owners = members.filter(
    ({ email, state, supportUntil }) => email === owner || (state !== 'removed' && !supportUntil),
  );
  return (
    <>
      <TextField
        label="Description"
        name="description"
        defaultValue={agent?.description ?? ''}
        placeholder="What it is for"
      />
      <Select label="Owner" name="owner" defaultValue={owner} hint="Answers for the agent, which stops if they leave.">
        {owners.map(({ email, name, state }) => (
          <option key={email} value={email}>
            {name} ({state === 'removed' ? 'no longer a member' : email})
          </option>
        ))}
      </Select>
      <GrantsField verb="propose" grants={agent?.grants} scopes={scopes} />
      <Disclosure summary="Limits" defaultOpen={Object.keys(agent?.limits ?? {}).length > 0}>
        <div className="grid gap-4 sm:grid-cols-3">
          {limitLabels.map(([limit, label]) => (
            <TextField
              key={limit}
              label={label}
              name={`limits.${limit}`}
              type="number"
              min={1}
              defaultValue={agent?.limits[limit]}
              placeholder={formatCount(defaultAgentLimits[limit])}
            />
          ))}
        </div>
      </Disclosure>
    </>
  );
}
