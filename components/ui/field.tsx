'use client';

import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useFormResult } from './form';

type FieldProps = {
  label: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  /** By default, what the surrounding form's action said about the field with this name. */
  error?: string;
  name?: string;
  /** Applies to the label and control together. */
  className?: string;
};

type Wiring = { id: string; name?: string; 'aria-invalid'?: true; 'aria-describedby'?: string };

const control = clsx(
  'block w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-ink shadow-card sm:text-sm',
  'placeholder:text-muted focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-muted aria-invalid:border-danger',
);

function useWiring({ name, hint, error }: Omit<FieldProps, 'label'>): [Wiring, notes: ReactNode] {
  const id = useId();
  const { state } = useFormResult();
  const key = name?.replace(/\[\]$/, '');
  const mistake =
    error ??
    (state.status === 'failed'
      ? state.errors.find(({ path }) => path === key || path.startsWith(`${key}[`) || path.startsWith(`${key}.`))
          ?.message
      : undefined);
  const notes = (hint || mistake) && (
    <div id={`${id}-notes`} className="mt-1.5 space-y-1 text-xs">
      {mistake && <p className="font-medium whitespace-pre-wrap text-danger">{mistake}</p>}
      {hint && <p className="text-muted">{hint}</p>}
    </div>
  );
  return [
    { id, name, 'aria-invalid': mistake ? true : undefined, 'aria-describedby': notes ? `${id}-notes` : undefined },
    notes,
  ];
}

function Field({ children, ...field }: FieldProps & { children: (wiring: Wiring) => ReactNode }): ReactNode {
  const [wiring, notes] = useWiring(field);
  return (
    <div className={clsx('min-w-0', field.className)}>
      <label htmlFor={wiring.id} className={field.hideLabel ? 'sr-only' : 'mb-1.5 block text-sm font-medium'}>
        {field.label}
      </label>
      {children(wiring)}
      {notes}
    </div>
  );
}

function split<Props extends FieldProps>(props: Props): [FieldProps, Omit<Props, keyof FieldProps>] {
  const { label, hideLabel, hint, error, name, className, ...rest } = props;
  return [{ label, hideLabel, hint, error, name, className }, rest];
}

export function TextField(props: FieldProps & ComponentProps<'input'> & { mono?: boolean }): ReactNode {
  const [field, { mono, ...input }] = split(props);
  return (
    <Field {...field}>
      {(wiring) => <input {...wiring} className={clsx(control, 'h-9 sm:h-8', mono && 'font-mono')} {...input} />}
    </Field>
  );
}

export function TextArea(props: FieldProps & ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  const [field, { mono, ...textarea }] = split(props);
  return (
    <Field {...field}>
      {(wiring) => (
        <textarea
          {...wiring}
          rows={3}
          spellCheck={!mono}
          className={clsx(control, 'py-1.5', mono && 'font-mono')}
          {...textarea}
        />
      )}
    </Field>
  );
}

/** Its children are `<option>`s. */
export function Select(props: FieldProps & ComponentProps<'select'>): ReactNode {
  const [field, select] = split(props);
  return (
    <Field {...field}>
      {(wiring) => (
        <div className="relative">
          <select {...wiring} className={clsx(control, 'h-9 appearance-none truncate pr-8 sm:h-8')} {...select} />
          <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
        </div>
      )}
    </Field>
  );
}

export function Checkbox(props: FieldProps & ComponentProps<'input'>): ReactNode {
  const [field, input] = split(props);
  const [wiring, notes] = useWiring(field);
  return (
    <div className={clsx('flex gap-2.5', field.className)}>
      <input type="checkbox" {...wiring} className="mt-0.5 size-4 shrink-0" {...input} />
      <div className="min-w-0">
        <label htmlFor={wiring.id} className={clsx(field.hideLabel && 'sr-only')}>
          {field.label}
        </label>
        {notes}
      </div>
    </div>
  );
}
