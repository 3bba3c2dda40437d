'use server';

import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import { optionalText } from '@/app/_server/read-form';
import { requestChallenge } from '@/lib/proposals/review/request-challenge';

export const requestChallengeAction = memberAction(
  z.object({ proposalId: z.string(), actionHash: z.string(), comment: optionalText, ticket: optionalText }),
  async (member, shown) => ({ data: await requestChallenge(member, shown), unchanged: true }),
);
