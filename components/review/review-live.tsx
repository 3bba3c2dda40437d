'use client';

import { useRouter } from 'next/navigation';
import { useLive } from '@/components/ui/live';

/** Reloads this proposal when something has happened to it. A successor is only ever linked to, never swapped in. */
export function ReviewLive({ path, revision }: { path: string; revision: string }): null {
  const router = useRouter();
  useLive(async () => {
    const reply = await fetch(`${path}/revision`).catch(() => null);
    if (reply?.ok && (await reply.text()) !== revision) router.refresh();
  });
  return null;
}
