import { z } from 'zod';
import { evidenceSchema } from '../public-form';

/** Optional, and null counts as left out, since many clients write an absent value that way. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodNullable<Schema>> => schema.nullish();

/** Kept as it came: a record schema would rebuild the object and drop a key named `__proto__`. */
export const argumentsSchema = z
  .unknown()
  .refine((value) => typeof value === 'object' && value !== null && !Array.isArray(value), 'Expected an object')
  .meta({ type: 'object', additionalProperties: true });

export const proposalRequestSchema = z
  .strictObject({
    operation: z.string().min(1).max(200),
    arguments: argumentsSchema,
    reason: optional(z.string()).describe('Shown to reviewers as unverified. It decides nothing.'),
    evidence: optional(evidenceSchema),
    runId: optional(z.string().min(1).max(255)),
    ticket: optional(z.string().trim().min(1).max(500)),
    expectedVersions: optional(z.record(z.string(), z.union([z.string(), z.number()]))).describe(
      "Each resource's version as the agent last saw it",
    ),
    supersedes: optional(z.string().min(1).max(200)).describe(
      "An earlier proposal of this agent's that this one replaces",
    ),
    executeOnApproval: optional(z.boolean()).describe('Has the gate execute as soon as it may'),
  })
  .meta({ id: 'ProposalRequest' });

export type ProposalRequest = z.output<typeof proposalRequestSchema>;
