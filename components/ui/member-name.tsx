import type { ReactNode } from 'react';
import { Badge } from './badge';

export type NamedMember = { name: string; supportUntil?: Date | string | null };

/** Use it wherever a member is named, so that an outsider is never taken for a colleague. */
export function MemberName({ member }: { member: NamedMember }): ReactNode {
  return (
    <>
      <bdi className="font-medium">{member.name}</bdi>
      {member.supportUntil && (
        <>
          {' '}
          <Badge tone="warn">Outside support</Badge>
        </>
      )}
    </>
  );
}

export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span
      aria-hidden
      className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent"
    >
      {[...name][0]?.toUpperCase()}
    </span>
  );
}
