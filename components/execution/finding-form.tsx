'use client';

import { type ReactNode, use } from 'react';
import { Announcement } from '@/components/review/announcer';
import { RemarkFields } from '@/components/review/remark-fields';
import { Form, SubmitButton } from '@/components/ui/form';
import type { FormAction } from '@/components/ui/form-state';

type Props = {
  /** Its data is what to announce. */
  action: FormAction<string>;
  hidden: Record<string, string>;
  support: boolean;
  placeholder: string;
  /** Each button's verb and name. They look alike on purpose: the gate does not suggest an answer. */
  choices: Record<string, string>;
};

/** A member's word on an execution, with a note. */
export function FindingForm({ action, hidden, support, placeholder, choices }: Props): ReactNode {
  const { announce } = use(Announcement);
  return (
    <Form
      action={action}
      hidden={hidden}
      resetOnDone
      className="space-y-3"
      onResult={(state) => announce?.(state.status === 'done' ? state.data : undefined)}
    >
      <RemarkFields support={support} label="Note" placeholder={placeholder} />
      <div className="flex flex-wrap gap-2">
        {Object.entries(choices).map(([verb, name]) => (
          <SubmitButton key={verb} name="verb" value={verb} variant="secondary">
            {name}
          </SubmitButton>
        ))}
      </div>
    </Form>
  );
}
