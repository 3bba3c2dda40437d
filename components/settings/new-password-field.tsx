import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/field';

export function NewPasswordField({ shortest }: { shortest: number }): ReactNode {
  return (
    <TextField
      label="Password"
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={shortest}
      hint={`${shortest} characters or more. A few unrelated words work well.`}
      required
    />
  );
}
