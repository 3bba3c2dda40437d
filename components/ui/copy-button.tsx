'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';

/** `what` completes the button's name: "Copy the key". */
export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const [said, say] = useState<'Copy' | 'Copied' | 'Select it to copy'>('Copy');
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      say('Copied');
    } catch {
      // Browsers offer no clipboard to a page on plain HTTP.
      say('Select it to copy');
    }
  };
  return (
    <Button variant="ghost" size="sm" onClick={copy} onBlur={() => say('Copy')}>
      {said === 'Copied' ? <Check className="size-3.5" /> : <Copy className="size-3.5" />}
      <span aria-live="polite">{said}</span>
      <span className="sr-only"> {what}</span>
    </Button>
  );
}
