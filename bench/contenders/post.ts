import { request } from 'undici';

/** The effect. Every contender makes it with the HTTP client that Countersign uses. */
export async function postToCounter(url: string, name: string, payload: string): Promise<string> {
  const headers = { 'content-type': 'application/json' };
  const { body } = await request(`${url}/count`, { method: 'POST', headers, body: JSON.stringify({ name, payload }) });
  return body.text();
}
