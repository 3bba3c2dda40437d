import { type NextRequest, NextResponse } from 'next/server';
import { newToken } from '@/lib/base/ids';
import { settings } from '@/lib/base/settings';

/** Browser hygiene for every page. It authorizes nothing: pages and server actions do that for themselves. */
export function proxy(request: NextRequest): NextResponse {
  const headers = new Headers(request.headers);
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    const host = ownHost(request);
    if (!host) return new NextResponse('The console takes changes only from its own pages.', { status: 403 });
    // Next repeats the check against this header, which a reverse proxy may not have set.
    headers.set('x-forwarded-host', host);
  }

  const nonce = newToken();
  const policy = contentSecurityPolicy(nonce);
  headers.set('x-countersign-nonce', nonce);
  headers.set('content-security-policy', policy);
  headers.set('x-countersign-path', request.nextUrl.pathname + request.nextUrl.search);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  return response;
}

export const config = { matcher: ['/((?!api/|_next/|\\.well-known/).*)'] };

/** The host of the page that sent this request, if that page is the console's own. */
function ownHost({ headers }: NextRequest): string | null {
  const origin = headers.get('origin') ?? '';
  if (!URL.canParse(origin)) return null;
  const { host } = new URL(origin);
  return origin === settings().url || host === headers.get('host') ? host : null;
}

function contentSecurityPolicy(nonce: string): string {
  // Next's development tools evaluate source maps and inject styles.
  const developing = process.env.NODE_ENV === 'development';
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${developing ? " 'unsafe-eval'" : ''}`,
    `style-src 'self' ${developing ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "worker-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
