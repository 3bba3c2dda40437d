import { z } from 'zod';
import { addressSchema, connectionFields, templateSchema } from '../fields';

export const postgresConnectionSchema = z.strictObject({
  ...connectionFields,
  kind: z.literal('postgres'),
  url: addressSchema('postgres', 'postgresql').refine(
    (url) => /^(\?sslmode=(disable|require|verify-full))?$/.test(new URL(url).search),
    'The only option is sslmode: disable, require or verify-full',
  ),
  password: z.string().optional(),
});

export const postgresLookupSchema = z.strictObject({
  sql: z
    .string()
    .min(1)
    .refine((sql) => !sql.includes('{{'), 'SQL is never filled in. Write $1, $2 and list the values under params'),
  params: z.array(templateSchema).optional(),
});

export const postgresRequestSchema = postgresLookupSchema.extend({
  expectRows: z.union([z.int().min(0), z.string()], { error: 'Expected a number of rows' }).optional(),
});

export type PostgresLookup = z.output<typeof postgresLookupSchema>;
export type PostgresRequest = z.output<typeof postgresRequestSchema>;
