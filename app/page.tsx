import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Standalone } from '@/components/shell/standalone';
import { Button } from '@/components/ui/button';
import { currentUser } from './_server/viewer';
import { signOutHere } from './login/actions';

export default async function HomePage(): Promise<ReactNode> {
  const user = await currentUser();
  const [first] = user.memberships;
  if (first) redirect(`/w/${first.slug}`);
  return (
    <Standalone title="You are in no workspace" description={`Ask an admin to invite ${user.email}.`}>
      <form action={signOutHere}>
        <Button type="submit" className="w-full">
          Sign out
        </Button>
      </form>
    </Standalone>
  );
}
