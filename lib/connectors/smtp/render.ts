import addressparser from 'nodemailer/lib/addressparser';
import { type Json, isJsonObject } from '@/lib/base/json';
import { ExpressionError } from '@/lib/expressions/errors';
import type { Scope } from '@/lib/expressions/evaluate';
import { render, renderText } from '@/lib/expressions/template';
import type { TargetConfig } from '../connector';
import type { SmtpRequest } from './shapes';

export type Attachment = { filename: string; contentType: string; encoding: 'utf8' | 'base64'; content: string };

export type Mail = {
  from: string;
  to: string[];
  cc: string[];
  bcc: string[];
  replyTo: string | null;
  subject: string;
  text: string;
  attachments: Attachment[];
};

/** No quotes, routes, `%` or `!`: each is a way to make mail go somewhere other than the domain that is shown. */
const plainAddress = /^[\p{L}\p{M}\p{N}#$&'*+/=?^_`{|}~.-]{1,64}@[\p{L}\p{M}\p{N}.-]{1,255}$/u;

export function renderMail(template: SmtpRequest, scope: Scope, connection: TargetConfig): Mail {
  const list = (field: Json | undefined): Json[] => [render(field, scope) ?? []].flat(2).filter((one) => one !== null);
  const from = renderText(template.from, scope) ?? connection.from;
  if (!from) throw new ExpressionError('Neither the request nor the connection has a `from`');
  parseMailbox(from);
  const replyTo = renderText(template.replyTo, scope);

  const mail = {
    from,
    to: list(template.to).map(addressOf),
    cc: list(template.cc).map(addressOf),
    bcc: list(template.bcc).map(addressOf),
    replyTo: replyTo === null ? null : addressOf(replyTo),
    subject: oneLine(renderText(template.subject, scope) ?? ''),
    text: renderText(template.text, scope) ?? '',
    attachments: list(template.attachments).map(attachmentOf),
  };
  if (envelopeOf(mail).length === 0) throw new ExpressionError('The mail has no recipient');
  return mail;
}

export function envelopeOf({ to, cc, bcc }: Mail): string[] {
  return [...new Set([...to, ...cc, ...bcc])];
}

/** One value is one mailbox, so that no text can bring a second recipient along. */
export function parseMailbox(value: Json): { name: string; address: string } {
  const text = typeof value === 'string' && value.length < 1000 && !/\p{Cc}/u.test(value) ? value.trim() : '';
  const [{ name = '', address = '' } = {}, ...others] = addressparser(text);
  if (others.length > 0 || !plainAddress.test(address) || (text !== address && !text.endsWith(`<${address}>`))) {
    throw new ExpressionError('Each sender and recipient must be one mail address');
  }
  return { name, address };
}

function addressOf(value: Json): string {
  return parseMailbox(value).address;
}

/** Done here and not left to the mailer, so that the reviewer sees what is sent. */
function oneLine(text: string): string {
  return text.replace(/[\r\n]+/g, ' ').trim();
}

/** Takes these four fields and no others: nodemailer would read a `path` or an `href`. */
function attachmentOf(value: Json): Attachment {
  const { filename, content, encoding = 'utf8', contentType } = isJsonObject(value) ? value : {};
  if (typeof filename !== 'string' || !filename || typeof content !== 'string') {
    throw new ExpressionError('An attachment needs a filename and its content');
  }
  if (encoding !== 'utf8' && encoding !== 'base64')
    throw new ExpressionError("An attachment's encoding is utf8 or base64");
  // Decoders skip what is not base64, and the reviewer would then see other bytes than the recipient.
  if (encoding === 'base64' && !/^[A-Za-z\d+/\r\n]*={0,2}\s*$/.test(content)) {
    throw new ExpressionError("An attachment's content is not base64");
  }
  const type = contentType ?? (encoding === 'utf8' ? 'text/plain' : 'application/octet-stream');
  if (typeof type !== 'string' || !/^(?!multipart)[\w.+-]+\/[\w.+-]+(; ?charset=[\w-]+)?$/i.test(type)) {
    throw new ExpressionError("An attachment's contentType is like text/csv");
  }
  return { filename: oneLine(filename), contentType: type, encoding, content };
}
