'use server';

import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import { optionalText } from '@/app/_server/read-form';
import { flagIncorrect, giveVerdict } from '@/lib/proposals/execution/accept';
import { checkAgain, settleEffect } from '@/lib/proposals/execution/settle';

const findingSchema = z.object({ proposalId: z.string(), comment: optionalText, ticket: optionalText });

const announcements = {
  applied: 'You settled it as applied.',
  not_applied: 'You settled it as not applied.',
  check: 'The gate is checking again.',
  accepted: 'You accepted the result.',
  incorrect: 'You marked the result incorrect.',
  flag: 'You flagged this as incorrect.',
};

export const settle = memberAction(
  findingSchema.extend({ effectId: z.string(), verb: z.enum(['applied', 'not_applied', 'check']) }),
  async (member, { verb, ...finding }) => {
    if (verb === 'check') await checkAgain(member, finding);
    else await settleEffect(member, { ...finding, applied: verb === 'applied' });
    return { data: announcements[verb] };
  },
);

export const judge = memberAction(
  findingSchema.extend({ verb: z.enum(['accepted', 'incorrect', 'flag']) }),
  async (member, { verb, ...finding }) => {
    if (verb === 'flag') await flagIncorrect(member, finding);
    else await giveVerdict(member, { ...finding, verdict: verb });
    return { data: announcements[verb] };
  },
);
