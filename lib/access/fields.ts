import { z } from 'zod';
import { grantSchema } from './grants';
import { roles } from './standing';

export const SHORTEST_PASSWORD = 8;

export const emailSchema = z
  .string({ error: 'Write an email address' })
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.unicodeEmail, error: 'Write an email address, like ada@example.com' }));

/** What a person or a workspace is called. Names stand beside decisions, so they hold nothing that reorders text. */
export const displayNameSchema = z
  .string({ error: 'Write a name' })
  .trim()
  .normalize()
  .min(1, 'Write a name')
  .max(100)
  .regex(/^[^\p{Cc}\p{Bidi_Control}]*$/u, 'A name cannot hold control characters');

/** What an agent or a key is called in files and rules. */
export const handleSchema = z
  .string({ error: 'Write a name' })
  .trim()
  .normalize()
  .max(64)
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]*$/u, 'Use letters, digits, spaces, dots, dashes and underscores');

export const passwordSchema = z
  .string({ error: 'Write a password as text' })
  .min(SHORTEST_PASSWORD, `Use ${SHORTEST_PASSWORD} characters or more`)
  .max(1024);

export const keyValueSchema = z
  .string()
  .min(32, 'A key is 32 characters or more')
  .max(512)
  .regex(/^[!-~]*$/, 'A key travels in a header: use ASCII with no spaces or line breaks');

export const roleSchema = z.enum(roles, { error: `Choose ${roles.join(', ')}` });

export const grantsSchema = z
  .array(grantSchema)
  .max(500)
  .transform((grants) => [...new Set(grants)]);

export const memberSchema = z.strictObject({
  email: emailSchema,
  name: displayNameSchema.optional(),
  role: roleSchema,
  grants: grantsSchema.default([]),
});

const limitSchema = z.int({ error: 'Write a whole number' }).min(1).max(1_000_000).optional();

export const agentSchema = z.strictObject({
  name: handleSchema,
  description: z.string().trim().max(500).optional(),
  owner: emailSchema,
  grants: grantsSchema.default([]),
  limits: z.strictObject({ perMinute: limitSchema, open: limitSchema, waits: limitSchema }).default({}),
  paused: z.boolean().optional(),
});

export type MemberFields = z.output<typeof memberSchema>;
export type AgentFields = z.output<typeof agentSchema>;
