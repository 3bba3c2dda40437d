import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { adding, carryOut, example } from '../../support/manual';
import { startRelay } from '../../support/relay';
import { setUp } from '../../support/scene';

const PASSWORD = 'mail p@ssword';
const invoice = {
  to: 'zoe@example.com',
  subject: 'Invoice 7',
  text: 'Please find it attached.',
  csv: 'total\n12.50\n',
};

async function prepare() {
  const delivered: { to: string[]; message: string }[] = [];
  const refusal = (responseCode: number) => Object.assign(new Error('Not here'), { responseCode });
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ password }, _, done) => (password === PASSWORD ? done(null, { user: 'gate' }) : done(refusal(535))),
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody@') ? refusal(550) : undefined),
    async onData(stream, { envelope }, done) {
      const message = await text(stream).catch(() => null);
      if (message === null || message.includes('SPAM')) return done(refusal(554));
      delivered.push({ to: envelope.rcptTo.map(({ address }) => address), message });
      done(null, `Queued for the user with ${PASSWORD}`);
    },
  }).on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const relay = await startRelay(
    `smtp://gate:${encodeURIComponent(PASSWORD)}@127.0.0.1:${server.server.address().port}`,
  );
  const scene = await setUp(adding(example('connections', 'Example: send an invoice', { SMTP_URL: relay.url })));
  const propose = (change = {}) => scene.agent.propose('send_invoice', { ...invoice, ...change });
  return { scene, relay, delivered, propose };
}

test('a mail goes to exactly the recipients in the action, bcc included', async () => {
  const { scene, delivered, propose } = await prepare();
  const proposal = await propose();
  expect(proposal.action.recipients).toEqual(['zoe@example.com', 'archive@example.com']);
  expect(proposal.action.effects).toMatchObject([
    { text: invoice.text, attachments: [{ filename: 'invoice.csv', content: invoice.csv }] },
  ]);

  const { status, effects } = await carryOut(scene, proposal);
  expect(status).toBe('succeeded');
  expect(effects[0].receipt.response).toBe('250 Queued for the user with [secret]');
  expect(delivered.map(({ to }) => to)).toEqual([proposal.action.recipients]);
  expect(delivered[0].message).toMatch(new RegExp(`Message-ID:\\s+<${effects[0].id}@example.com>`));
  expect(delivered[0].message).toContain(btoa(invoice.csv));
  expect(delivered[0].message).not.toContain('archive@');
});

test("an agent's text stays a value in a mail", async () => {
  const { scene, delivered, propose } = await prepare();
  for (const to of [
    'a@example.com, b@example.com',
    'a@example.com\r\nBcc: b@example.com',
    'team: b@example.com;',
    'b%example.org@example.com',
  ]) {
    expect((await scene.agent.send('send_invoice', { ...invoice, to })).body.code, to).toBe('cannot_resolve');
  }
  const proposal = await propose({
    subject: 'Hi\r\nBcc: b@example.com',
    text: 'one\r\n.\r\nRCPT TO:<b@example.com>\r\ntwo',
  });
  await carryOut(scene, proposal);
  expect(delivered).toEqual([{ to: proposal.action.recipients, message: expect.stringContaining('\r\ntwo') }]);
  expect(delivered[0].message).toContain(`Subject: ${proposal.action.effects[0].subject}\r\n`);
  expect(delivered[0].message).not.toMatch(/^Bcc/im);
});

test.each([{ to: 'nobody@example.com' }, { subject: 'SPAM' }])(
  'a server that turns down %j delivers to nobody',
  async (change) => {
    const { scene, delivered, propose } = await prepare();
    expect((await carryOut(scene, await propose(change))).status).toBe('failed');
    expect(delivered).toEqual([]);
  },
);

test('a drop before DATA is tried again', async () => {
  const { scene, relay, delivered, propose } = await prepare();
  relay.on('MAIL FROM', () => 'drop');
  const { status, effects } = await carryOut(scene, await propose());
  expect([status, effects[0].attempts.length, delivered.length]).toEqual(['succeeded', 2, 1]);
});

test('a drop after DATA is unknown, and waits for a person', async () => {
  const { scene, relay, delivered, propose } = await prepare();
  relay.on('Message-ID', () => 'drop the answer');
  const proposal = await propose();
  await carryOut(scene, proposal);
  await expect
    .poll(async () => (await scene.agent.get(proposal)).execution)
    .toMatchObject({ status: 'unknown', needsHuman: true });
  expect(delivered).toHaveLength(1);
});
