import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export type Mail = { to: string[]; subject: string; text: string; html: string };

/** An SMTP server on loopback that asks for a password, and reads mail as a mail program would. */
export async function startMailServer() {
  const password = 'mail-server-secret';
  const mails: Mail[] = [];
  /** Every password that was tried. */
  const passwords: string[] = [];
  const state = { down: false };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth(auth, _session, done) {
      passwords.push(auth.password!);
      done(auth.password === password ? null : new Error('Wrong password'), { user: auth.username });
    },
    onMailFrom: (_from, _session, done) =>
      done(state.down ? Object.assign(new Error('Try later'), { responseCode: 451 }) : null),
    async onData(stream, { envelope }, done) {
      const { subject = '', text = '', html = '' } = await PostalMime.parse(await buffer(stream));
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), subject, text, html });
      done();
    },
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `smtp://gate@127.0.0.1:${(server.server.address() as AddressInfo).port}`;
  return {
    /** For `notices.mail` in a workspace file. */
    settings: { url, password, from: 'Countersign <gate@example.com>' },
    mails,
    passwords,
    state,
    to: (name: string) => mails.filter(({ to }) => to.includes(`${name}@example.com`)),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
