import type { Page } from '@playwright/test';
import { checkPage, expect, open, test } from './fixtures';

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const report = (page: Page) => page.getByRole('status').first();

test('a stale form is refused, keeps what was typed, and undoes nothing when it is saved again', async ({
  page,
  setUp,
  signIn,
}) => {
  const { home, file, apply, target } = await setUp((file) => (file.members[1].role = 'admin'));
  await signIn('ada');
  await open(page, `${home}/settings/members`);
  await page.getByRole('link', { name: file.members[1].name }).click();
  await page.getByLabel('Name').fill('Benjamin');
  await page.getByLabel('Grants').fill('*.refund');
  await press(page, 'Save');
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(/^Grants: Write a grant/);
  await page.getByLabel('Grants').fill('deploy');

  await apply((file) => Object.assign(file.members[1], { role: 'reviewer', grants: ['billing.*'] }));
  await press(page, 'Save');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('This member changed after you opened');
  await expect(page.getByLabel('Name')).toHaveValue('Benjamin');
  await expect(page.getByLabel('Role')).toHaveValue('reviewer');
  await expect(page.getByLabel('Grants')).toHaveValue('deploy');
  await expect(page.getByLabel('Grants')).toHaveAccessibleDescription(/Someone else has set this to billing\.\*/);
  await checkPage(page, 'stale-member');

  const asked: string[] = [];
  page.on('dialog', (dialog) => (asked.push(dialog.message()), dialog.dismiss()));
  await page.getByRole('link', { name: 'Agents' }).click();
  await page.evaluate(() => history.back());
  await expect.poll(() => asked).toEqual(Array(2).fill('Leave this page? Your edits are not saved.'));
  await press(page, 'Save');
  await expect(report(page)).toContainText('The member is saved');
  await page.getByRole('main').getByRole('link', { name: 'Members' }).click();
  await expect(page.getByRole('row', { name: 'Benjamin' })).toContainText(/reviewer.*deploy/);
  expect(asked).toHaveLength(2);

  await open(page, `${home}/settings/connections/edit/crm`);
  await page.getByLabel('Name of header 1').fill('x-api-key');
  const { authorization } = file.connections[0].headers;
  await apply((file) => (file.connections[0].headers = { authorization, 'x-tenant': 'acme-eu' }));
  await press(page, 'Save');
  await expect(page.getByLabel('Name of header 2')).toHaveValue('x-tenant');
  // The page must not move again once the report shows, or it would take the next button from under the pointer.
  await page.getByRole('main').evaluate((main) => {
    const observer = new MutationObserver(() => {
      if (!main.textContent.includes('The connection is saved')) return;
      observer.disconnect();
      scrollTo(0, document.body.scrollHeight);
    });
    observer.observe(main, { subtree: true, childList: true, characterData: true });
  });
  await press(page, 'Save');
  await expect(report(page)).toContainText('The connection is saved');
  await expect(report(page)).toBeFocused();
  await expect(page.getByRole('button', { name: 'Test connection' })).toBeInViewport();
  await press(page, 'Test connection');
  await expect
    .poll(() => target.requests[0]?.headers)
    .toMatchObject({ 'x-api-key': authorization, 'x-tenant': 'acme-eu' });
  expect(target.requests[0].headers.authorization).toBeUndefined();
  await expect(page.getByText('The target answered')).toBeVisible();

  await apply((file) => (file.connections[0].timeout = '20s'));
  await press(page, 'Test connection');
  await expect(report(page)).toContainText('Someone else changed this first');
  await expect(page.getByText('The target answered')).toBeHidden();
});

/** Keeps the page's scripts from loading until the function that it gives is called, with 'abort' to fail them. */
async function withSlowScripts(page: Page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/_next/static/**/*.js', (route) => released.then((how = 'continue') => route[how]()));
  return release;
}

test("a form that is sent before its page's script has loaded keeps what was typed, and is sent once", async ({
  page,
  setUp,
  signIn,
}) => {
  const { home, agent } = await setUp();
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
  await signIn('ada');
  let release = await withSlowScripts(page);
  await page.goto(`${home}/settings/agents/new`, { waitUntil: 'commit' });
  await page.getByLabel('Name').fill('helper');
  await page.getByLabel('Grants').fill('*.refund');
  await page.getByLabel('Name').press('Enter');
  release();
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(/^Grants: Write a grant/);
  await expect(page.getByLabel('Name')).toHaveValue('helper');
  await expect(page.getByLabel('Grants')).toHaveValue('*.refund');
  expect(posts).toHaveLength(1);

  page.on('dialog', (dialog) => dialog.accept());
  await signIn('ben');
  for (const how of ['continue', 'abort']) {
    const proposal = await agent.propose('deploy', { service: how });
    release = await withSlowScripts(page);
    await page.goto(proposal.reviewUrl, { waitUntil: 'commit' });
    await page.getByLabel('Comment').fill('Not on a Friday');
    await page.getByRole('button', { name: 'Reject' }).click();
    await expect(page.locator('form[inert]')).toHaveCount(1);
    release(how);
    await expect
      .poll(async () => (await agent.get(proposal)).ended)
      .toMatchObject({ cause: 'rejected', comment: 'Not on a Friday' });
  }
});
