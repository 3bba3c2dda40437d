import { type GateOptions, callGate } from './operator-client';

/** `countersign reset-password EMAIL` */
export async function run(email: string, options: GateOptions = {}): Promise<void> {
  const { url } = await callGate<{ url: string }>(options, 'POST', 'password-resets', { email });
  process.stdout.write(`Give this link to ${email} and nobody else. It works once, within 24 hours:\n${url}\n`);
}
