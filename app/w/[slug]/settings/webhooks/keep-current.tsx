'use client';

import { useEffect } from 'react';
import { useRefresh } from '@/components/ui/live';

const EVERY_MS = 2000;

/** Deliveries announce nothing, so a page that shows one under way looks again by itself. */
export function KeepCurrent(): null {
  const refresh = useRefresh();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), EVERY_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return null;
}
