import { useState, useSyncExternalStore } from 'react';

const events = ['pointerover', 'pointerout', 'pointermove', 'focusin', 'focusout'];

function onAim(changed: () => void): () => void {
  events.forEach((name) => document.addEventListener(name, changed));
  return () => events.forEach((name) => document.removeEventListener(name, changed));
}

/** A finger gives no warning of where it will land, so on a touch screen any row may be aimed at. */
function isAiming(): boolean {
  const aimedAt = matchMedia('(pointer: coarse)').matches ? '' : ':is(:hover, :has(:focus-visible))';
  return document.querySelector(`[data-steady]:has([data-row])${aimedAt}`) !== null;
}

/**
 * The latest value, except while the pointer or the keyboard is in a list marked `data-steady`: then the one from
 * before, so that no row moves under it. Also returns the way to catch up at once.
 */
export function useSteady<Value>(latest: Value): [Value, catchUp: () => void] {
  const aiming = useSyncExternalStore(onAim, isAiming, () => false);
  const [held, hold] = useState(latest);
  if (!aiming && held !== latest) hold(latest);
  return [held, () => hold(latest)];
}
