import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { checkExport, checkReceipt } from '../support/other-verifier';
import { checkPage, expect, open, test } from './fixtures';

async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  return readFile(await file.path(), 'utf8');
}

test('an auditor filters the log, exports it, and prints the record of a proposal', async ({
  page,
  setUp,
  signIn,
  pageOf,
}) => {
  const { agent, target, home } = await setUp();
  target.addDrafts(30);
  const more = { runId: 'run-7', reason: 'Nobody has opened these for a year.', executeOnApproval: true };
  const proposal = await agent.propose('delete_drafts', { project: 'p_42' }, more);
  const ben = await pageOf('ben');
  await open(ben, proposal.reviewUrl);
  await ben.getByLabel('Comment').fill('=Checked with the owner');
  await ben.getByRole('button', { name: 'Approve', exact: true }).click();
  const outcome = async () => (await agent.get(proposal, 30)).execution?.status;
  await expect.poll(outcome, { timeout: 150_000 }).toBe('succeeded');
  await agent.execute(proposal);
  for (const address of ['audit', 'audit/export', 'audit/checkpoint', `audit/proposals/${proposal.id}/receipt`]) {
    expect((await ben.request.get(new URL(`${home}/${address}`, proposal.reviewUrl).href)).status()).toBe(404);
  }

  await signIn('dee');
  await open(page, `${home}/audit`);
  const events = page.getByRole('list', { name: 'Events' }).getByRole('listitem');
  await expect(events).toHaveCount(50);
  const keys = JSON.parse(await download(page, 'public keys'));
  expect(checkExport(await download(page, 'Export JSON Lines'), keys)).toBeGreaterThan(90);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(page.getByRole('link', { name: 'Newest' })).toBeVisible();

  await page.getByLabel('Resource').fill('d_00030');
  await page.getByLabel('Events', { exact: true }).first().selectOption('review');
  await page.getByLabel('From (UTC)').fill('2020-01-01T00:00');
  await page.getByRole('button', { name: 'Filter' }).click();
  await expect(page).toHaveURL(/resource=d_00030/);
  await expect(events).toHaveText([
    /proposal.consumed/,
    /proposal.approved/,
    /Ben.*approval.given/,
    /proposal.created/,
  ]);
  await expect(page.getByLabel('From (UTC)')).toHaveValue('2020-01-01T00:00');
  expect(await download(page, 'Matches as CSV')).toContain(`"'=Checked with the owner"`);
  await events.getByText('approval.given').click();
  await checkPage(page, 'audit');

  await events.getByRole('link', { name: proposal.id }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Delete 30 drafts in project p_42');
  await expect(page.getByRole('list', { name: 'Resources' }).getByRole('listitem')).toHaveCount(30);
  expect(checkReceipt(JSON.parse(await download(page, 'Signed receipt')), keys)).toBe(0);
  await checkPage(page, 'record');
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('link').or(page.getByRole('button'))).toHaveCount(0);
  if (process.env.SCREENSHOTS) await page.pdf({ path: path.join(process.env.SCREENSHOTS, 'record.pdf') });

  await page.goto(`${home}/audit?from=yesterday`);
  await expect(page.getByText('This address has a mistake')).toBeVisible();
});

test('an admin turns retention on and off', async ({ page, setUp, signIn }) => {
  const { home, operator, slug } = await setUp();
  const retention = async () => (await operator('GET', `/api/v1/operator/workspaces/${slug}`)).body.retention;
  const save = async (period: string) => {
    await page.getByLabel('Purge after').fill(period);
    await page.getByRole('button', { name: 'Save' }).click();
  };
  await signIn('ada');
  await open(page, `${home}/settings/evidence`);

  await save('6m');
  await expect(page.getByLabel('Purge after')).toHaveAccessibleDescription(/Write months as days/);
  await save('180');
  await expect(page.getByText('Finished proposals are purged after 180d.')).toBeVisible();
  expect(await retention()).toEqual({ purgeAfter: '180d' });
  await checkPage(page, 'evidence-settings');

  await save('');
  await expect(page.getByText('Everything is kept.')).toBeVisible();
  expect(await retention()).toBeUndefined();
});
