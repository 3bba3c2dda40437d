'use server';

import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import { ticked } from '@/app/_server/read-form';
import { changeRetention } from '@/lib/workspace/evidence/change-retention';
import { report } from '../report';

// A bare number is days, which is what anyone who types one here means.
const period = z.string().transform((text) => text.trim().replace(/^(\d+)\s*(days?)?$/i, '$1d') || null);

export const saveRetentionAction = memberAction(
  z.object({ purgeAfter: period, confirmed: ticked }),
  async (member, input) =>
    report(
      await changeRetention(member, input),
      input.purgeAfter ? `Finished proposals are purged after ${input.purgeAfter}.` : 'Everything is kept.',
    ),
);
