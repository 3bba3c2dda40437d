'use server';

import { redirect } from 'next/navigation';
import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import { parseStrictJson } from '@/lib/base/strict-json';
import { validate } from '@/lib/base/validate';
import { suggestionSchema } from '@/lib/insights/insights';
import { draftException } from '@/lib/workspace/policy/edit-draft';

/** Only drafts it. The review page shows the backtest, and publishing is a step of its own. */
export const openAsDraft = memberAction(z.object({ exception: z.string() }), async (member, { exception }) => {
  await draftException(member, validate(suggestionSchema.shape.exception, parseStrictJson(exception)));
  redirect(`/w/${member.slug}/settings/policy/review`);
});
