import { type Page, chromium } from '@playwright/test';
import { request } from 'undici';
import { PASSWORD, people } from '@/e2e/support/workspace';
import type { FullProposal } from '@/lib/proposals/public-form';
import { provideChromium } from '@/scripts/commands/chromium.js';
import type { BuiltGate } from './built-gate';

export type Approve = (proposal: FullProposal) => Promise<void>;

/** Signs the admin in, and returns the Cookie header. */
export async function signIn({ url }: BuiltGate): Promise<string> {
  const cookiesOf = ({ headers }: Response): string[] => headers.getSetCookie().map((cookie) => cookie.split(';')[0]!);
  const offer = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await offer.json()) as { csrfToken: string };
  const reply = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(offer).join('; ') },
    body: new URLSearchParams({ csrfToken, email: people.ada.email, password: PASSWORD }),
    redirect: 'manual',
  });
  const session = cookiesOf(reply).find((cookie) => cookie.includes('session-token'));
  if (!session) throw new Error('Could not sign in');
  return session;
}

export async function inChromium<T>(gate: BuiltGate, cookie: string, work: (page: Page) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: await provideChromium() });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const [name, value] = cookie.split('=') as [string, string];
    await page.context().addCookies([{ name, value, url: gate.url }]);
    return await work(page);
  } finally {
    await browser.close();
  }
}

/** Ends once the page's script has taken over. */
export async function openReview(page: Page, { reviewUrl }: FullProposal): Promise<void> {
  await page.goto(reviewUrl, { waitUntil: 'commit' });
  await page.waitForFunction(() => document.querySelector('next-route-announcer') !== null);
}

/** Clicks Approve once in Chromium, and returns a way to send that same server action for any proposal. */
export async function learnToApprove(gate: BuiltGate, cookie: string): Promise<Approve> {
  const sample = await gate.propose('deploy', { service: `sample-${Date.now()}` });
  const sent = await inChromium(gate, cookie, async (page) => {
    await openReview(page, sample);
    const posted = page.waitForResponse((response) => 'next-action' in response.request().headers());
    await page.getByRole('button', { name: 'Approve' }).click();
    const action = (await posted).request();
    return { headers: action.headers(), body: action.postData()! };
  });
  await gate.call('POST', `/${sample.id}/cancel`, {});

  return async ({ id, actionHash, reviewUrl }) => {
    const swap = (text: string): string => text.replaceAll(sample.id, id).replaceAll(sample.actionHash, actionHash);
    const headers = Object.fromEntries(Object.entries(sent.headers).map(([name, value]) => [name, swap(value)]));
    const { statusCode, body } = await request(reviewUrl, {
      method: 'POST',
      headers: { ...headers, cookie, origin: gate.url },
      body: swap(sent.body),
    });
    if (!(await body.text()).includes('You approved this.')) throw new Error(`${id} was not approved (${statusCode})`);
  };
}

/** Waits for the execution to end, and throws unless it succeeded. */
export async function awaitSuccess(gate: BuiltGate, { id }: FullProposal): Promise<void> {
  for (;;) {
    const { status, execution } = await gate.call('GET', `/${id}?wait=60`);
    const state = execution?.status ?? status;
    if (state === 'succeeded') return;
    if (!['pending', 'approved', 'queued', 'running'].includes(state)) throw new Error(`${id} is ${state}`);
  }
}
