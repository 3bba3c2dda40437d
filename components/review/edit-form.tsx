'use client';

import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { TextArea } from '@/components/ui/field';
import { Form, SubmitButton } from '@/components/ui/form';
import type { FormAction } from '@/components/ui/form-state';
import type { JsonObject } from '@/lib/base/json';
import { RemarkFields } from './remark-fields';

type Props = {
  action: FormAction;
  shown: { proposalId: string; actionHash: string };
  values: JsonObject;
  support: boolean;
  back: string;
};

/** Hidden characters are spelled as escapes, so that the editor can see them and take them out. */
function toEditable(values: JsonObject): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(values, null, 2).replace(/\p{Default_Ignorable_Code_Point}/gu, (hidden) =>
    hidden.split('').map(escape).join(''),
  );
}

export function EditForm({ action, shown, values, support, back }: Props): ReactNode {
  const text = toEditable(values);
  return (
    <Form action={action} hidden={shown} className="max-w-2xl space-y-4">
      <TextArea
        label="Arguments"
        name="arguments"
        mono
        required
        autoFocus
        rows={Math.min(text.split('\n').length + 2, 24)}
        defaultValue={text}
        // Wrapping one endless word would freeze the page.
        wrap={/\S{2000}/.test(text) ? 'off' : 'soft'}
        hint="JSON. A secret shows as its digest: leave that as it is to keep the secret."
      />
      <RemarkFields support={support} />
      <div className="flex gap-2">
        <SubmitButton>Make the successor</SubmitButton>
        <ButtonLink href={back}>Cancel</ButtonLink>
      </div>
    </Form>
  );
}
