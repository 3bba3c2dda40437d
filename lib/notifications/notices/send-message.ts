import MailComposer from 'nodemailer/lib/mail-composer';
import { decrypt } from '@/lib/base/keys';
import { TargetError } from '@/lib/connectors/connector';
import { describeFailure } from '@/lib/connectors/failure';
import { finish, open } from '@/lib/connectors/http/exchange';
import { parseMailbox } from '@/lib/connectors/smtp/render';
import { inSession } from '@/lib/connectors/smtp/session';
import type { NoticeSettings } from '@/lib/db/generated/client';
import type { Message } from './compose';
import { renderMail } from './render-mail';
import { renderSlack } from './render-slack';

const TIMEOUT_MS = 10_000;
const MOST_REPLY_BYTES = 65_536;

/** By mail to `email`, or without one to Slack. Returns why it failed, in the gate's words, or null. */
export async function sendMessage(settings: NoticeSettings, message: Message, email?: string): Promise<string | null> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    await (email ? sendMail(settings, message, email, signal) : postToSlack(settings, message, signal));
    return null;
  } catch (error) {
    const { code, responseCode } = error as { code?: string; responseCode?: number };
    if (code === 'EAUTH') return 'The mail server refused the user name or password';
    if (responseCode) return `The mail server answered ${responseCode}`;
    return describeFailure(error, signal).replace('he target', email ? 'he mail server' : 'he Slack server');
  }
}

async function sendMail(settings: NoticeSettings, message: Message, to: string, signal: AbortSignal): Promise<void> {
  const { workspaceId, mailUrl: url, mailFrom, encryptedMailPassword } = settings;
  if (!url) throw new TargetError('Mail is not set up');
  const password = encryptedMailPassword && (await decrypt<string>(encryptedMailPassword, `${workspaceId} mail`));
  const from = parseMailbox(mailFrom);
  const bytes = await new MailComposer({
    ...(await renderMail(message)),
    from,
    to: { name: '', address: to },
    headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
  })
    .compile()
    .build();
  const server = {
    key: workspaceId,
    kind: 'smtp',
    url,
    password,
    headers: {},
    timeout: '10s',
    timeoutMs: TIMEOUT_MS,
  } as const;
  await inSession(server, signal, (smtp, step) =>
    step((done) => smtp.send({ from: from.address, to: [to] }, bytes, done)),
  );
}

async function postToSlack(settings: NoticeSettings, message: Message, signal: AbortSignal): Promise<void> {
  if (!settings.encryptedSlackUrl) throw new TargetError('Slack is not set up');
  const url = new URL(await decrypt<string>(settings.encryptedSlackUrl, `${settings.workspaceId} slack`));
  const headers = { 'content-type': 'application/json', 'user-agent': 'Countersign' };
  const request = { method: 'POST', url, headers, body: JSON.stringify(renderSlack(message)) };
  let replyBytes = 0;
  const { status } = await finish(open(request, signal, false), request, (bytes) => {
    if ((replyBytes += bytes) > MOST_REPLY_BYTES) throw new TargetError('The reply was too large to be from Slack');
  });
  if (status < 200 || status > 299) throw new TargetError(`Slack answered ${status}`);
}
