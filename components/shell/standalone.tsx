import type { ReactNode } from 'react';
import { Logo } from './logo';

type Props = { title: string; description?: ReactNode; children: ReactNode };

/** A page outside any workspace: one card in the middle of the screen. */
export function Standalone({ title, description, children }: Props): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center bg-canvas px-4 pt-[14vh] pb-12">
      <Logo className="size-10" />
      <h1 className="mt-5 text-center text-xl font-semibold tracking-tight">{title}</h1>
      {description && <p className="mt-1.5 max-w-sm text-center text-muted">{description}</p>}
      <div className="mt-7 w-full max-w-sm space-y-4 rounded-xl border bg-surface p-6 shadow-card">{children}</div>
    </main>
  );
}
