import ipaddr from 'ipaddr.js';
import { z } from 'zod';

export type AddressRange = [ipaddr.IPv4 | ipaddr.IPv6, number];

function parseRange(text: string): AddressRange {
  return ipaddr.parseCIDR(text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`);
}

export const addressRangesSchema = z.string().transform((list, context) => {
  try {
    return (list.match(/[^\s,]+/g) ?? []).map(parseRange);
  } catch {
    context.addIssue('Must be addresses or ranges with commas between, like 127.0.0.1, 10.0.0.0/8');
    return z.NEVER;
  }
});

/**
 * The nearest address that is not a trusted proxy's. Each proxy adds its peer to the end of X-Forwarded-For, so only
 * what trusted proxies added is believed, and never what the client wrote before it.
 */
export function clientAddress(peer: string, forwardedFor: string, trusted: AddressRange[]): string {
  const hops = forwardedFor.split(',').map((hop) => hop.trim());
  let address = peer;
  while (isWithin(address, trusted) && ipaddr.isValid(hops.at(-1) ?? '')) address = hops.pop()!;
  return address;
}

function isWithin(text: string, ranges: AddressRange[]): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
}
