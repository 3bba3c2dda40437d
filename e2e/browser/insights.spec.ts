import { captureAction, checkPage, expect, open, test } from './fixtures';

test('Insights counts reviewed work, and a suggestion opens as a draft without changing policy', async ({
  page,
  pageOf,
  setUp,
  signIn,
}) => {
  const { agent, home } = await setUp();
  await signIn('ada');
  await page.goto(`${home}/insights`);
  await expect(page.getByText('Nothing was proposed in this period')).toBeVisible();

  const proposals = await Promise.all(
    Array.from({ length: 20 }, (_, n) =>
      agent.propose('refund_order', { order: `o_${n}`, amount: 12.5 }, { executeOnApproval: true }),
    ),
  );
  await agent.send('refund_order', { order: 'o_x', amount: -1 });
  const noted = page.waitForResponse(/\/opened$/);
  await open(page, proposals[0].reviewUrl);
  expect((await noted).status()).toBe(204);
  const approve = await captureAction(page, () => page.getByRole('button', { name: 'Approve', exact: true }).click());
  for (const { id, actionHash } of proposals) {
    await approve({
      swap: [
        [proposals[0].id, id],
        [proposals[0].actionHash, actionHash],
      ],
    });
  }
  await Promise.all(proposals.map((proposal) => agent.get(proposal, 30)));

  await open(page, `${home}/insights`);
  await expect(page.getByRole('row', { name: /refund_order/ })).toContainText('$250.00');
  await checkPage(page, 'insights');
  expect((await (await page.request.get(`${home}/insights/json?days=7`)).json()).totals).toMatchObject({
    completed: 20,
  });

  const asReviewer = await pageOf('ben');
  await asReviewer.goto(`${home}/insights`);
  await expect(asReviewer.getByText('20 approved up to $20.00')).toBeVisible();
  await expect(asReviewer.getByRole('button', { name: 'Open as a policy draft' })).toHaveCount(0);

  await page.getByRole('button', { name: 'Open as a policy draft' }).click();
  await expect(page).toHaveURL(/settings\/policy\/review/);
  await expect(page.getByText('small-refund_order').first()).toBeVisible();
  expect((await agent.propose('refund_order', { order: 'next', amount: 1 })).status).toBe('pending');
});
