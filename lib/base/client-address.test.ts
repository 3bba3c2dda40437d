import { expect, it } from 'vitest';
import { addressRangesSchema, clientAddress } from './client-address';

const trusted = addressRangesSchema.parse('127.0.0.1, 10.0.0.0/8,::1');

it.each([
  ['ignores the header of a peer that is not trusted', '192.0.2.1', '198.51.100.9', '192.0.2.1'],
  ['believes a trusted proxy', '127.0.0.1', '192.0.2.1', '192.0.2.1'],
  ['ignores what the client put in front', '127.0.0.1', '198.51.100.9, 192.0.2.1', '192.0.2.1'],
  ['passes through a chain of trusted proxies', '::1', '192.0.2.1, 10.1.2.3', '192.0.2.1'],
  ['knows an IPv4 proxy on an IPv6 socket', '::ffff:10.0.0.1', '2001:db8::1', '2001:db8::1'],
  ['stops at a hop that is no address', '127.0.0.1', '192.0.2.1, unknown', '127.0.0.1'],
  ['falls back on a proxy that sends no header', '127.0.0.1', '', '127.0.0.1'],
])('%s', (_, peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, trusted)).toBe(expected);
});

it('refuses a list that holds a host name', () => {
  expect(addressRangesSchema.safeParse('127.0.0.1, proxy.example.com').error?.message).toContain('10.0.0.0/8');
});
