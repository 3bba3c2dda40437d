// The specs share one real gate, and each test makes a workspace of its own on it:
//
//   test('…', async ({ page, setUp, signIn }) => {
//     const { agent, target, home, apply } = await setUp((file) => { /* edit the workspace file */ });
//     await signIn('ben');
//     await page.goto(home);
//
// Ada, Ben, Cy and Dee are the same users in every test, and tests run side by side, so one that changes a password
// or signs out everywhere adds a member of its own. Any script error or CSP violation in a page fails the test.
import { type BrowserContext, type Cookie, type Page, test as base, expect, request } from '@playwright/test';
import { type Target, startTarget } from '../support/target';
import { PASSWORD, type WorkspaceFile, createWorkspace, people } from '../support/workspace';

export { expect };
export { checkPage } from './check-page';
export { captureAction } from './server-actions';

/** One of the usual people, or the email of a member whose initial password is `PASSWORD`. */
type Person = keyof typeof people | `${string}@${string}`;
type Gate = { url: string; operatorToken: string; env: Record<string, string> };
export type Scene = Awaited<ReturnType<typeof createWorkspace>> & { target: Target; home: string };

type Fixtures = {
  gate: Gate;
  /** A fresh workspace and target. `home` is the inbox's path. */
  setUp: (change?: (file: WorkspaceFile) => unknown) => Promise<Scene>;
  /** Signs `page` in. */
  signIn: (person: Person) => Promise<void>;
  /** A page in another browser, signed in as someone else. */
  pageOf: (person: Person) => Promise<Page>;
  pageFaults: string[];
};

const cookieJars = new Map<string, Promise<Cookie[]>>();

/** Signs in over HTTP, once per worker, because checking a password is slow on purpose. */
function cookiesOf(url: string, person: Person) {
  const email = people[person]?.email ?? person;
  const signIn = async () => {
    const client = await request.newContext({ baseURL: url });
    const { csrfToken } = await (await client.get('/api/auth/csrf')).json();
    await client.post('/api/auth/callback/credentials', {
      form: { csrfToken, email, password: PASSWORD },
      maxRedirects: 0,
    });
    const { cookies } = await client.storageState();
    await client.dispose();
    if (!cookies.some(({ name }) => name.includes('session-token'))) throw new Error(`${email} could not sign in`);
    return cookies;
  };
  if (!cookieJars.has(email)) cookieJars.set(email, signIn());
  return cookieJars.get(email)!;
}

function watch(context: BrowserContext, faults: string[]) {
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
}

export const test = base.extend<Fixtures>({
  gate: JSON.parse(process.env.BROWSER_TEST_GATE ?? 'null'),
  baseURL: ({ gate }, provide) => provide(gate.url),

  pageFaults: [
    async ({ context }, provide) => {
      const faults: string[] = [];
      watch(context, faults);
      await provide(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],

  setUp: async ({ gate }, provide) => {
    const targets: Target[] = [];
    await provide(async (change) => {
      const target = await startTarget();
      targets.push(target);
      const workspace = await createWorkspace(gate, target.url, change);
      return { ...workspace, target, home: `/w/${workspace.slug}` };
    });
    await Promise.all(targets.map((target) => target.stop()));
  },

  signIn: ({ context, gate }, provide) =>
    provide(async (person) => context.addCookies(await cookiesOf(gate.url, person))),

  pageOf: async ({ browser, gate, pageFaults }, provide) => {
    const contexts: BrowserContext[] = [];
    await provide(async (person) => {
      const context = await browser.newContext();
      contexts.push(context);
      watch(context, pageFaults);
      await context.addCookies(await cookiesOf(gate.url, person));
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

/** Opens a page and waits until its script has taken over, for a test that presses keys or captures an action. */
export async function open(page: Page, address: string) {
  await page.goto(address);
  await page.locator('next-route-announcer').waitFor({ state: 'attached' });
}
