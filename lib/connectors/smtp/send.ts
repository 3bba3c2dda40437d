import { Readable } from 'node:stream';
import { domainToASCII } from 'node:url';
import MailComposer from 'nodemailer/lib/mail-composer';
import type { Delivery, Sending, Target } from '../connector';
import { describeFailure, requireInTime } from '../failure';
import { type Mail, envelopeOf, parseMailbox } from './render';
import { inSession } from './session';

type SmtpError = Error & { code?: string; responseCode?: number; response?: string };

/** nodemailer notes the recipients that were turned down on the envelope that it is given. */
type Envelope = { from: string; to: string[]; rejectedErrors?: SmtpError[] };

/**
 * nodemailer reports a drop in the same words whether or not the server had the message. It starts reading the message
 * only once DATA is accepted, so the first read marks the point of no return.
 */
export async function send(target: Target, mail: Mail, { effectId, sendBy, signal }: Sending): Promise<Delivery> {
  const sender = parseMailbox(mail.from);
  const messageId = `<${effectId}@${domainToASCII(sender.address.split('@')[1] ?? '')}>`;
  const envelope: Envelope = { from: sender.address, to: envelopeOf(mail) };
  let handedOver = false;
  try {
    const bytes = await compose(mail, messageId);
    const message = Readable.from(
      (function* () {
        // What was approved is this mail to all of these people, so it goes to all of them or to none.
        if (envelope.rejectedErrors?.[0]) throw envelope.rejectedErrors[0];
        requireInTime(sendBy);
        handedOver = true;
        yield bytes;
      })(),
    );
    const sent = await inSession(target, signal, (smtp, step) =>
      step<{ response: string }>((done) => smtp.send(envelope, message, done)),
    );
    const receipt = { messageId, recipients: envelopeOf(mail), response: sent?.response ?? null };
    return {
      outcome: 'applied',
      detail: 'The mail server took the message',
      reply: { body: receipt },
      receipt,
      final: true,
    };
  } catch (error) {
    return failed(error as SmtpError, handedOver, messageId, signal);
  }
}

function failed(error: SmtpError, handedOver: boolean, messageId: string, signal: AbortSignal): Delivery {
  const { responseCode: status, response = null, code } = error;
  const reply = { status: status ?? null, body: { messageId, response } };
  const answeredTheMessage = code === 'EMESSAGE' && status !== undefined && status >= 400 && status !== 421;
  if (handedOver && !answeredTheMessage) {
    const detail = `The mail server did not confirm the message. Search its log for ${messageId}`;
    return { outcome: 'unknown', detail, reply, final: true };
  }
  if (status === undefined) return { outcome: 'not_sent', detail: describeFailure(error, signal) };
  const detail = `The mail server answered ${status}. Nobody was sent the message`;
  return { outcome: status >= 500 ? 'refused' : 'not_sent', detail, reply, final: true };
}

function compose({ from, to, cc, replyTo, subject, text, attachments }: Mail, messageId: string): Promise<Buffer> {
  const composer = new MailComposer({
    from: parseMailbox(from),
    to: to.map(parseMailbox),
    cc: cc.map(parseMailbox),
    replyTo: replyTo ?? undefined,
    subject,
    text,
    messageId,
    attachments: attachments.map(({ filename, contentType, encoding, content }) => ({
      filename,
      contentType,
      contentDisposition: 'attachment',
      content: Buffer.from(content, encoding),
    })),
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return composer.compile().build();
}
