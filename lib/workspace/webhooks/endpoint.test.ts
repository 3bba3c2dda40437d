import { expect, it } from 'vitest';
import { validate } from '@/lib/base/validate';
import { endpointSchema } from './endpoint';

const endpoint = { name: 'ops', url: 'https://example.com/hooks' };

it('asks for every type unless told otherwise', () => {
  expect(validate(endpointSchema, { ...endpoint, url: ` ${endpoint.url}\n` })).toEqual({ ...endpoint, events: ['*'] });
});

it.each([
  [{ url: 'example.com/hooks' }, 'starts with http'],
  [{ url: 'http://[fe80::1]/' }, 'link-local'],
  [{ url: 'https://ada:pass@example.com/' }, 'user and password'],
  [{ events: ['proposal.aproved'] }, 'No type of message matches "proposal.aproved"'],
  [{ events: [] }, 'at least one'],
  [{ secret: 'whsec_c2hvcnQ=' }, '24 to 64 random bytes'],
])('names the mistake in %j', (mistake, message) => {
  expect(() => validate(endpointSchema, { ...endpoint, ...mistake })).toThrow(message);
});
