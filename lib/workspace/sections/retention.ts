import type { z } from 'zod';
import { theOperator } from '@/lib/audit/record-event';
import { loadPeriod, retentionSchema, savePeriod } from '@/lib/proposals/retention/period';
import { countDue } from '@/lib/proposals/retention/purge';
import type { Section } from './section';

export const retention: Section<z.output<typeof retentionSchema>> = {
  schema: retentionSchema,

  async apply(tx, { purgeAfter }, notes) {
    if (!(await savePeriod(tx, purgeAfter, theOperator))) return [];
    const due = purgeAfter ? await countDue(tx, purgeAfter) : 0;
    if (due > 0) notes.warnings.push(`Retention will purge ${due} of the finished proposals at once, for good.`);
    return [{ name: purgeAfter ? `purge after ${purgeAfter}` : 'keep everything', change: 'changed' }];
  },

  async export(tx) {
    const purgeAfter = await loadPeriod(tx);
    return purgeAfter ? { purgeAfter } : undefined;
  },
};
