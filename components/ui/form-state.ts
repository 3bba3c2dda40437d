import type { ErrorCode, FieldError } from '@/lib/base/errors';

export type FormState<Data = undefined> =
  | { status: 'idle' }
  | { status: 'done'; message?: string; data?: Data }
  | { status: 'failed'; code: ErrorCode; message: string; errors: FieldError[] };

export type FormAction<Data = undefined> = (previous: FormState<Data>, form: FormData) => Promise<FormState<Data>>;

/** Names the workspace that a form was shown in. The server action checks that its sender is a member there. */
export const WORKSPACE_FIELD = '_workspace';
