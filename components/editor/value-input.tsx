'use client';

import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { TextArea } from '@/components/ui/field';
import type { Json } from '@/lib/base/json';
import { refusing, useTyped } from './document';
import { readValue, showValue } from './value-text';

/** A textarea as tall as its text, whose mistakes are set so that a caret lines up with what it points at. */
export const growing =
  '[&_textarea]:field-sizing-content [&_textarea]:max-h-96 [&_textarea]:min-h-8 [&_textarea]:py-1.25 supports-[field-sizing:content]:[&_textarea]:resize-none [&_.font-mono+div_.text-danger]:font-mono';

type Props = Omit<ComponentProps<typeof TextArea>, 'value' | 'onChange'> & {
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
};

/** Takes a text, an expression or any JSON. */
export function ValueInput({ value, onChange, className, ...props }: Props): ReactNode {
  const [text, keep] = useTyped(value, showValue);
  const change = (typed: string): void => {
    const next = readValue(typed).value;
    keep(typed, next);
    onChange(next);
  };
  return (
    <TextArea
      mono
      rows={1}
      className={clsx(growing, className)}
      value={text}
      onChange={({ target }) => change(target.value)}
      {...refusing(readValue(text).mistake)}
      {...props}
    />
  );
}
