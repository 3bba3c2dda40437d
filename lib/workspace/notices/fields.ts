import { isIP } from 'node:net';
import { z } from 'zod';
import { emailSchema } from '@/lib/access/fields';
import { positiveDurationSchema } from '@/lib/base/duration';
import { isRefusedAddress } from '@/lib/connectors/address';
import { addressSchema } from '@/lib/connectors/fields';
import { parseMailbox } from '@/lib/connectors/smtp/render';
import { smtpConnectionSchema } from '@/lib/connectors/smtp/shapes';

const REFUSED = 'The gate never calls a link-local address or a cloud metadata service';

/** An early word for the admin. A host name is checked each time that it is connected to. */
function mayBeCalled(url: string): boolean {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
  return !isIP(host) || !isRefusedAddress(host);
}

function isMailbox(text: string): boolean {
  try {
    return Boolean(parseMailbox(text));
  } catch {
    return false;
  }
}

const SENDER = 'Write one sender, like Countersign <gate@example.com>';

export const noticesSchema = z.strictObject({
  mail: z
    .strictObject({
      url: smtpConnectionSchema.shape.url.refine(mayBeCalled, REFUSED),
      password: z.string().max(1024).optional(),
      from: z.string({ error: SENDER }).trim().refine(isMailbox, SENDER),
    })
    .optional(),
  slack: z.strictObject({ url: addressSchema('https', 'http').refine(mayBeCalled, REFUSED).optional() }).optional(),
  remindBefore: z
    .union([z.literal('never'), positiveDurationSchema], { error: 'Write a duration like 30m or 1h, or never' })
    .default('1h'),
  escalate: z
    .strictObject({
      after: positiveDurationSchema,
      to: z.array(emailSchema).min(1, 'Name at least one member').max(100),
    })
    .optional(),
});

export type NoticeFields = z.output<typeof noticesSchema>;
