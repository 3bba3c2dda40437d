import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';
import { Untrusted } from './untrusted';

/** Shows hidden characters as markers, and copies the text exactly as it is. */
export function CodeBlock({ label, code }: { label: string; code: string }): ReactNode {
  return (
    <div className="relative min-w-0 rounded-lg border bg-sunken">
      <div className="flex items-center justify-between gap-2 border-b py-0.5 pr-0.5 pl-3">
        <span className="truncate text-xs font-medium text-muted">{label}</span>
        <CopyButton text={code} what={label} />
      </div>
      <pre tabIndex={0} dir="ltr" className="max-h-96 overflow-auto p-3 font-mono text-xs/5 whitespace-pre-wrap">
        <Untrusted text={code} dir="ltr" />
      </pre>
    </div>
  );
}
