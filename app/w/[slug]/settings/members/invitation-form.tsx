import type { ReactNode } from 'react';
import { ChangeForm } from '@/components/settings/change-form';
import { MemberFields } from '@/components/settings/member-fields';
import { Card } from '@/components/ui/card';
import { Select, TextField } from '@/components/ui/field';
import { SubmitButton } from '@/components/ui/form';
import type { ListedMember } from '@/lib/workspace/members/list-members';
import { inviteMemberAction } from './actions';

const periods = { '1h': '1 hour', '4h': '4 hours', '24h': '1 day', '7d': '7 days', '30d': '30 days' };

type Props = { former?: ListedMember; support: boolean; scopes: string[] };

export function InvitationForm({ former, support, scopes }: Props): ReactNode {
  return (
    <Card>
      <ChangeForm action={inviteMemberAction}>
        <TextField
          label="Email"
          name="email"
          type="email"
          defaultValue={former?.email}
          readOnly={former !== undefined}
          autoComplete="off"
          required
        />
        <MemberFields member={former} support={support} scopes={scopes} />
        {support && (
          <Select label="Access ends after" name="supportFor" defaultValue="4h" hint="Counted from now.">
            {Object.entries(periods).map(([period, name]) => (
              <option key={period} value={period}>
                {name}
              </option>
            ))}
          </Select>
        )}
        <SubmitButton>{former ? 'Restore access' : 'Create invitation'}</SubmitButton>
      </ChangeForm>
    </Card>
  );
}
