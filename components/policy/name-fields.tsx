import type { ReactNode } from 'react';
import { LongText, Text } from '@/components/editor/fields';
import { Columns } from '@/components/editor/layout';

export function NameFields({ example }: { example: string }): ReactNode {
  return (
    <>
      <Columns>
        <Text path="name" label="Name" placeholder={example} required />
        <Text path="title" label="Title" placeholder="Optional" />
      </Columns>
      <LongText path="description" label="Description" placeholder="Optional: why it exists" />
    </>
  );
}
