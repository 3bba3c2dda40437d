import { type FieldError, fieldsError } from '@/lib/base/errors';

/** One thing that saving did. */
export type Change = {
  section: 'connections' | 'operations';
  name: string;
  change: 'added' | 'changed' | 'deactivated';
};

export function refuseRepeatedNames(section: Change['section'], entries: { name: string }[]): void {
  const names = entries.map(({ name }) => name);
  const errors = names.flatMap((name, index): FieldError[] =>
    names.indexOf(name) < index ? [{ path: `${section}[${index}].name`, message: `"${name}" is listed twice` }] : [],
  );
  if (errors.length > 0) throw fieldsError('invalid_workspace', errors);
}
