'use client';

import { useShortcuts } from '@/components/ui/shortcuts';

/** J and K move through the page's rows, X ticks the current one, and / goes to the search. */
export function RowKeys(): null {
  useShortcuts({
    j: () => step(1),
    k: () => step(-1),
    x: () => currentRow()?.querySelector<HTMLElement>('input[type=checkbox]')?.click(),
    '/': () => document.querySelector<HTMLElement>('input[type=search]')?.focus(),
  });
  return null;
}

function currentRow(): Element | null {
  return document.activeElement?.closest('li') ?? null;
}

function step(by: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const at = links.findIndex((link) => link.closest('li') === currentRow());
  links[at < 0 ? 0 : at + by]?.focus();
}
