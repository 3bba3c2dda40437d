import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { HoldEarlyForms } from '@/components/ui/early-forms';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Countersign', template: '%s · Countersign' },
  robots: { index: false },
};

// Every page carries its request's nonce, so none can be rendered at build time.
export const dynamic = 'force-dynamic';

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en">
      <body>
        <HoldEarlyForms nonce={(await headers()).get('x-countersign-nonce') ?? undefined} />
        {children}
      </body>
    </html>
  );
}
