import type { Page, Request } from '@playwright/test';

type Replay = {
  /** Whose cookies go with it; by default, the page's own. */
  as?: Page;
  origin?: string;
  /** Pairs of text in the request's body and what to put in its place. */
  swap?: [from: string, to: string][];
};

/**
 * Does `submit` and catches the server action that it sends, before the gate sees it. Returns a way to send that
 * request for real, altered or as someone else. The reply's `body` holds the form's state, such as `"code":"forbidden"`.
 */
export async function captureAction(page: Page, submit: () => Promise<unknown>) {
  const isAction = (request: Request) => 'next-action' in request.headers();
  const caught = page.waitForEvent('requestfailed', isAction);
  await page.route('**/*', (route) => (isAction(route.request()) ? route.abort() : route.fallback()));
  await submit();
  const request = await caught;
  await page.unroute('**/*');

  const { accept, 'content-type': type, 'next-action': action } = request.headers();
  return async ({ as = page, origin = new URL(request.url()).origin, swap = [] }: Replay = {}) => {
    const data = swap.reduce((body, [from, to]) => {
      if (!body.includes(from)) throw new Error(`The request does not hold "${from}"`);
      return body.replaceAll(from, to);
    }, request.postData()!);
    const headers = { accept, origin, 'content-type': type, 'next-action': action };
    const reply = await as.request.post(request.url(), { data, headers, maxRedirects: 0 });
    return { status: reply.status(), body: await reply.text() };
  };
}
