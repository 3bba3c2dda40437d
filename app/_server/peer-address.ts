/** Who is connecting, for throttles. The gate's server sets this header itself; plain `next dev` has none. */
export function peerAddress(headers: Pick<Headers, 'get'>): string {
  return headers.get('x-countersign-address') ?? 'unknown';
}
