import { SECRET_ARGUMENT, addSetPassword, echoSecrets, secretForms } from '../support/echoes';
import { expect, open, test } from './fixtures';

test('no page holds a credential or a secret argument, though the target echoes them', async ({
  page,
  setUp,
  signIn,
}) => {
  const { agent, target, home } = await setUp(addSetPassword);
  echoSecrets(target, 200);
  const proposal = await agent.propose(
    'set_password',
    { user: 'zoe', password: SECRET_ARGUMENT },
    { executeOnApproval: true },
  );
  await signIn('ada');
  const leaksIn = async (address: string) => {
    const source = await (await page.request.get(address, { failOnStatusCode: true })).text();
    return secretForms.filter((form) => source.includes(form));
  };
  for (const address of [home, proposal.reviewUrl, `${home}/settings/connections`])
    expect(await leaksIn(address)).toEqual([]);

  await open(page, proposal.reviewUrl);
  await expect(page.getByRole('main')).toContainText('[secret]');
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect.poll(async () => (await agent.get(proposal)).execution?.status).toBe('succeeded');
  expect(await leaksIn(proposal.reviewUrl)).toEqual([]);
  expect(target.writes().map(({ body }) => body)).toEqual([{ password: SECRET_ARGUMENT }]);
});
