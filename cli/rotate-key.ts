import { type GateOptions, callGate } from './operator-client';

/** `countersign rotate-key` */
export async function run(options: GateOptions = {}): Promise<void> {
  const { kid, retired } = await callGate<{ kid: string; retired: string }>(options, 'POST', 'signing-keys', {});
  console.log(`The gate now signs with ${kid}.`);
  console.log(`${retired} is retired and still verifies what it signed. Give auditors the new /.well-known/jwks.json.`);
}
