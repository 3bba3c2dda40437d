'use client';

import type { ReactNode } from 'react';
import { createPasskey } from '@/components/passkeys/ceremonies';
import { TextField } from '@/components/ui/field';
import { Form, SubmitButton } from '@/components/ui/form';
import { addPasskeyAction, beginEnrolmentAction } from './actions';

export function AddPasskey(): ReactNode {
  return (
    <Form
      action={addPasskeyAction}
      prepare={(data) => createPasskey(beginEnrolmentAction, data)}
      resetOnDone
      className="flex flex-wrap items-end gap-3 p-4"
    >
      <TextField
        label="Name of the new passkey"
        name="name"
        placeholder="Work laptop"
        maxLength={100}
        pattern=".*\S.*"
        className="flex-1 basis-48"
        required
      />
      <SubmitButton>Add passkey</SubmitButton>
    </Form>
  );
}
