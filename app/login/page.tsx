import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Standalone } from '@/components/shell/standalone';
import { TextField } from '@/components/ui/field';
import { Form, SubmitButton } from '@/components/ui/form';
import { setupState } from '@/lib/access/first-admin';
import { signInWithForm } from './actions';
import { returnPath } from './return-path';

export const metadata: Metadata = { title: 'Sign in' };

export default async function LoginPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: unknown }>;
}): Promise<ReactNode> {
  if ((await setupState('')) !== 'done') redirect('/setup');
  const { next } = await searchParams;
  return (
    <Standalone title="Sign in to Countersign" description="Review what your agents propose before it happens.">
      <Form action={signInWithForm} hidden={{ next: returnPath(next) }}>
        <TextField label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
        <SubmitButton size="lg" className="w-full">
          Sign in
        </SubmitButton>
      </Form>
    </Standalone>
  );
}
