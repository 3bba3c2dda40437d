const HERE = 'http://console.invalid';

/** Where to go after signing in: the path that was asked for if it stays in the console, else home. */
export function returnPath(next: unknown): string {
  if (typeof next !== 'string' || !URL.canParse(next, HERE)) return '/';
  const { origin, pathname, search } = new URL(next, HERE);
  // `/.//example.com` parses as a local path, and then reads as another host.
  return origin === HERE && !pathname.startsWith('//') ? pathname + search : '/';
}
