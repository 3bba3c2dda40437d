'use client';

import { useParams, useRouter } from 'next/navigation';
import { useCallback, useEffect, useEffectEvent } from 'react';

/**
 * Calls back when a proposal in this workspace may have changed, on any instance. It also does so on connecting, and
 * about twice a minute. A hidden tab lets go of its connection, of which a browser allows only six.
 */
export function useLive(onChange: () => void): void {
  const { slug } = useParams<{ slug: string }>();
  const changed = useEffectEvent(onChange);
  useEffect(() => {
    let source: EventSource | undefined;
    const follow = (): void => {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(`/w/${slug}/live`);
      source.onmessage = () => changed();
    };
    // A browser reconnects by itself, except after an error status, such as a proxy's while the gate restarts.
    const revive = setInterval(() => source?.readyState === EventSource.CLOSED && follow(), 10_000);
    follow();
    document.addEventListener('visibilitychange', follow);
    return () => {
      clearInterval(revive);
      source?.close();
      document.removeEventListener('visibilitychange', follow);
    };
  }, [slug]);
}

/** For a refresh that nobody asked for. One that fails would leave the tab on the proxy's error page, so it looks first. */
export function useRefresh(): () => Promise<void> {
  const router = useRouter();
  return useCallback(async () => {
    if ((await fetch('/api/ready').catch(() => null))?.ok) router.refresh();
  }, [router]);
}

/** Keeps the page's server data current. */
export function LiveRefresh(): null {
  useLive(useRefresh());
  return null;
}
