import { z } from 'zod';
import { addressSchema, connectionFields, listSchema } from '../fields';

export const smtpConnectionSchema = z.strictObject({
  ...connectionFields,
  kind: z.literal('smtp'),
  url: addressSchema('smtp', 'smtps').refine((url) => !url.includes('?'), 'Leave out the query'),
  password: z.string().optional(),
  /** The sender, unless the request names one. */
  from: z.string().min(1).optional(),
});

const attachmentSchema = z.strictObject({
  filename: z.string(),
  content: z.string(),
  contentType: z.string().optional(),
  encoding: z.string().optional(),
});

export const smtpRequestSchema = z.strictObject({
  from: z.string().optional(),
  to: listSchema,
  cc: listSchema.optional(),
  bcc: listSchema.optional(),
  replyTo: z.string().optional(),
  subject: z.string(),
  text: z.string(),
  attachments: z.union([z.array(attachmentSchema), z.string()]).optional(),
});

export type SmtpRequest = z.output<typeof smtpRequestSchema>;
