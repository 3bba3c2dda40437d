'use client';

import { type ReactNode, createContext, useState } from 'react';

export const Announcement = createContext<{ message?: string; announce?: (message?: string) => void }>({});

/** Lets a form that is gone once it has succeeded say so through the page's one status. */
export function Announcer({ children }: { children: ReactNode }): ReactNode {
  const [message, announce] = useState<string>();
  return <Announcement value={{ message, announce }}>{children}</Announcement>;
}
