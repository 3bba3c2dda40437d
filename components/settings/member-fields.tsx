import type { ReactNode } from 'react';
import { Select, TextField } from '@/components/ui/field';
import type { ListedMember } from '@/lib/workspace/members/list-members';
import { GrantsField } from './grants';

type Props = { member?: ListedMember; support: boolean; scopes: string[] };

export function MemberFields({ member, support, scopes }: Props): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Name" name="name" defaultValue={member?.name} autoComplete="off" required />
        <Select label="Role" name="role" defaultValue={member?.role ?? 'reviewer'}>
          <option value="reviewer">Reviewer: approves and rejects</option>
          <option value="auditor">Auditor: reads, and decides nothing</option>
          {!support && <option value="admin">Admin: also changes settings</option>}
        </Select>
      </div>
      <GrantsField verb="approve" grants={member?.grants} scopes={scopes} />
    </>
  );
}
