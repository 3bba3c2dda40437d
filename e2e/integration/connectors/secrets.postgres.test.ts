import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '@/scripts/commands/free-port.js';
import { gateSettings, runSql } from '../../support/database';
import { SECRET_ARGUMENT, addSetPassword, echoSecrets, secretForms } from '../../support/echoes';
import { startGateProcess } from '../../support/gate-process';
import { startTarget } from '../../support/target';
import { createWorkspace } from '../../support/workspace';

test('no credential or secret argument is in any reply, receipt, export, log line or table, though the target echoes them', async () => {
  const { env, remove } = await gateSettings('postgres');
  const gate = await startGateProcess({ ...env, PORT: String(await freePort()), COUNTERSIGN_LOG_LEVEL: 'trace' });
  const target = await startTarget();
  onTestFinished(() => Promise.all([target.stop(), gate.kill().then(remove)]));
  const { agent, operator, slug } = await createWorkspace(gate, target.url, (file) => {
    addSetPassword(file);
    file.policy.defaults.reversible = 'auto';
  });
  const query = (text: string) => runSql(env.DATABASE_URL, text);
  const download = async (route: string, token: string) => {
    const response = await fetch(`${gate.url}/api/v1${route}`, { headers: { authorization: `Bearer ${token}` } });
    expect(response.status).toBe(200);
    const text = await response.text();
    // What is signed is in base64url.
    return [text, ...(text.match(/eyJ[\w-]+/g) ?? []).map((part) => Buffer.from(part, 'base64url').toString())];
  };

  const seen: Record<string, unknown> = {};
  for (const [status, ending] of [
    [200, 'succeeded'],
    [400, 'failed'],
    [500, 'succeeded'],
  ] as const) {
    echoSecrets(target, status);
    const proposal = await agent.propose(
      'set_password',
      { user: `u${status}`, password: SECRET_ARGUMENT },
      { executeOnApproval: true },
    );
    await expect.poll(async () => (await agent.get(proposal)).execution?.status).toBe(ending);
    seen[`the proposal answered ${status}`] = [proposal, await agent.get(proposal)];
    seen[`the receipt for ${status}`] = await download(`/proposals/${proposal.id}/receipt`, agent.key);
  }
  seen['a refusal'] = (await agent.send('set_password', { user: 1, password: SECRET_ARGUMENT })).body;
  seen['the workspace file'] = (await operator('GET', `/api/v1/operator/workspaces/${slug}`)).body;
  seen['the audit export'] = await download(`/operator/workspaces/${slug}/audit`, gate.operatorToken);
  seen['the log'] = gate.log;
  const tables = await query(`
    SELECT tablename AS name, query_to_xml(format('TABLE %I.%I', schemaname, tablename), true, false, '')::text AS rows
    FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`);
  for (const { name, rows } of tables) seen[`the table ${name}`] = rows;

  expect(target.writes().map(({ body }) => body.password)).toEqual(Array(3).fill(SECRET_ARGUMENT));
  expect(seen['the table proposal_bodies']).toContain('[secret]');
  const leaks = Object.keys(seen).filter((place) =>
    secretForms.some((form) => JSON.stringify(seen[place]).includes(form)),
  );
  expect(leaks).toEqual([]);
  expect(await query('SELECT 1 FROM proposal_bodies WHERE encrypted_secrets IS NOT NULL')).toEqual([]);
});
