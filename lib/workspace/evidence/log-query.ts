import { z } from 'zod';
import { type Category, categories } from '@/lib/audit/categories';

/** A field that was left empty is no filter. Anything else must make sense: a filter dropped in silence misleads. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim() || undefined : value), schema.optional());

const text = optional(z.string({ error: 'Give it once' }).regex(/^[^\0]*$/, 'It may not hold NUL'));

const advice = 'Write a time like 2026-03-01 or 2026-03-01T14:30';

/** With no zone it is UTC, as the page says. */
const time = optional(
  z
    .union([z.iso.date(), z.iso.datetime({ local: true, offset: true })], { error: advice })
    .transform((written) => new Date(/T[\d:.]+$/.test(written) ? `${written}Z` : written))
    .refine((date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999, advice),
);

export const logFiltersSchema = z.object({
  person: text,
  agent: text,
  operation: text,
  resource: text,
  run: text,
  proposal: text,
  category: optional(z.enum(Object.keys(categories) as Category[], { error: 'Choose one from the list' })),
  from: time,
  until: time,
});

export const logQuerySchema = logFiltersSchema.extend({
  before: optional(z.coerce.number({ error: "Expected an event's number" }).int().positive()),
});

export type LogQuery = z.output<typeof logQuerySchema>;
