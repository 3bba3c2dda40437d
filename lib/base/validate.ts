import type { z } from 'zod';
import { type ErrorCode, type FieldError, fieldsError, formatPath } from './errors';

export function fieldErrors(error: z.ZodError): FieldError[] {
  return error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ path: formatPath([...issue.path, key]), message: 'Unknown field' }))
      : [{ path: formatPath(issue.path), message: issue.message }],
  );
}

/** Parses input, or refuses with each mistake's path. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: ErrorCode = 'invalid_request',
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw fieldsError(code, fieldErrors(parsed.error));
  return parsed.data;
}
