import type { ReactNode } from 'react';

/** Text in which backticks mark code, as in the OpenAPI document's descriptions. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="text-xs text-ink">
        {part}
      </code>
    ),
  );
}
