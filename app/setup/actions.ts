'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { signIn } from '@/app/_server/auth';
import { visitorAction } from '@/app/_server/form-action';
import { createFirstWorkspace } from '@/lib/workspace/create-first-workspace';

export const setUpAction = visitorAction(
  z.looseObject({ token: z.string(), password: z.string() }),
  async ({ token, ...fields }) => {
    const { slug, email } = await createFirstWorkspace(token, fields);
    await signIn('credentials', { email, password: fields.password, redirect: false });
    redirect(`/w/${slug}/start`);
  },
);
