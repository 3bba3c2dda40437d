'use client';

import { useEffect } from 'react';

/** Tells the gate that this review page is on screen. A page in a background tab waits until it is shown. */
export function NoteOpening({ path }: { path: string }): null {
  useEffect(() => {
    const note = (): void => void (document.hidden || navigator.sendBeacon(`${path}/opened`));
    note();
    document.addEventListener('visibilitychange', note);
    return () => document.removeEventListener('visibilitychange', note);
  }, [path]);
  return null;
}
