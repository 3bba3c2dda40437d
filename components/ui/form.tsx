'use client';

import { unstable_rethrow, useParams } from 'next/navigation';
import {
  type ComponentProps,
  Fragment,
  type ReactNode,
  type SubmitEvent,
  createContext,
  startTransition,
  use,
  useActionState,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { Button } from './button';
import { type FormAction, type FormState, SEEN_FIELD, WORKSPACE_FIELD } from './form-state';
import { type LabelledField, labelErrors, labelledFields } from './label-errors';
import { Notice } from './notice';
import { useUnsavedGuard } from './unsaved';
import { useEdits } from './use-edits';

const FormContext = createContext<{ state: FormState<unknown>; pending: boolean; versioned: boolean }>({
  versioned: false,
  state: { status: 'idle' },
  pending: false,
});

/** The surrounding form's last result, and whether it is being sent. */
export function useFormResult<Data = undefined>(): { state: FormState<Data>; pending: boolean } {
  return use(FormContext) as { state: FormState<Data>; pending: boolean };
}

/** Whether the surrounding form names the version that it shows. */
export function useVersioned(): boolean {
  return use(FormContext).versioned;
}

type FormProps<Data> = Omit<ComponentProps<'form'>, 'action' | 'children' | 'hidden' | 'onSubmit' | 'ref'> & {
  action: FormAction<Data>;
  /** Values sent with the fields. They come back from the browser, so the action validates them like the rest. */
  hidden?: Record<string, string>;
  /** The version of what the form shows. A stale one gets a conflict, and the current page around what was typed. */
  seen?: string;
  /** Asks before the page is left with edits that are not saved. */
  guarded?: boolean;
  /** Starts the fields afresh after a success, so that a secret does not linger in the page. */
  resetOnDone?: boolean;
  /** The page announces the result itself, from `onResult`. */
  quiet?: boolean;
  onResult?: (state: FormState<Data>) => void;
  /** Runs in the browser before sending, and may add to the data. An error that it throws is shown as the result. */
  prepare?: (data: FormData) => Promise<void>;
  children: ReactNode | ((state: FormState<Data>) => ReactNode);
};

/** Sends its fields to a server action, keeps what was typed, and announces the result. */
export function Form<Data = undefined>(props: FormProps<Data>): ReactNode {
  const { action, hidden, seen, guarded = false, resetOnDone, quiet, onResult, prepare, children, ...rest } = props;
  const { slug } = useParams<{ slug?: string }>();
  const form = useRef<HTMLFormElement>(null);
  const sending = useRef(false);
  const [resets, setResets] = useState(0);
  // Until the page's script has loaded, the browser posts a form that has not been edited.
  const [posted, post] = useActionState<FormState<Data>, FormData>(action, { status: 'idle' });
  const [answer, send, pending] = useActionState<FormState<Data>, FormData>(async (_previous, data) => {
    try {
      const result = labelErrors(await submit(action, data, prepare), labelledFields(form.current));
      if (result.status === 'done' && resetOnDone) startTransition(() => setResets((count) => count + 1));
      onResult?.(result);
      return result;
    } finally {
      sending.current = false;
    }
  }, posted);
  // The answer to such a post is drawn on the server, so its labels are read once the script runs.
  const [fields, setFields] = useState<LabelledField[] | null>(null);
  useEffect(() => {
    if (posted.status === 'failed') setFields(labelledFields(form.current));
  }, [posted]);
  const state = useMemo(() => (answer === posted ? labelErrors(posted, fields) : answer), [answer, posted, fields]);
  const { basis, isUnsaved, listeners } = useEdits(form, state, seen);
  useUnsavedGuard(() => guarded && !pending && isUnsaved());

  useEffect(() => {
    if (state.status === 'failed') form.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [state]);

  // `HoldEarlyForms` may be holding a press.
  useEffect(() => {
    form.current?.removeAttribute('data-asleep');
    form.current?.dispatchEvent(new Event('awake'));
  }, []);

  // React clears a form that it submits itself, even when the action refuses.
  const onSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (sending.current) return;
    sending.current = true;
    const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
    startTransition(() => send(data));
  };

  return (
    <FormContext value={{ state, pending, versioned: seen !== undefined }}>
      <form ref={form} data-asleep action={post} onSubmit={onSubmit} className="space-y-4" {...listeners} {...rest}>
        {Object.entries({ ...(slug && { [WORKSPACE_FIELD]: slug }), ...hidden }).map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        {basis !== undefined && <input type="hidden" name={SEEN_FIELD} value={basis} />}
        <Fragment key={resets}>{typeof children === 'function' ? children(state) : children}</Fragment>
        {!quiet && !pending && <FormMessage state={state} />}
      </form>
    </FormContext>
  );
}

async function submit<Data>(
  action: FormAction<Data>,
  data: FormData,
  prepare?: (data: FormData) => Promise<void>,
): Promise<FormState<Data>> {
  try {
    await prepare?.(data);
  } catch (error) {
    return { status: 'failed', code: 'invalid_request', message: (error as Error).message, errors: [] };
  }
  try {
    return await action({ status: 'idle' }, data);
  } catch (error) {
    unstable_rethrow(error);
    const message = 'The gate did not answer, so this may not have been saved. Check your connection and try again.';
    return { status: 'failed', code: 'unavailable', message, errors: [] };
  }
}

/** On a phone, the end of a form is often below the screen. A field at fault takes the focus afterwards, and wins. */
function bringIntoView(message: HTMLElement | null): void {
  message?.scrollIntoView({ block: 'nearest' });
}

function FormMessage({ state }: { state: FormState<unknown> }): ReactNode {
  if (state.status === 'idle' || !state.message) return null;
  const failed = state.status === 'failed';
  return (
    <Notice
      tone={failed ? 'danger' : 'ok'}
      role={failed ? 'alert' : 'status'}
      ref={bringIntoView}
      className="basis-full"
    >
      {state.message}
    </Notice>
  );
}

/** Stays focusable while the form is being sent; the form ignores a second press. */
export function SubmitButton({ variant = 'primary', ...props }: ComponentProps<typeof Button>): ReactNode {
  const { pending } = useFormResult();
  return <Button type="submit" variant={variant} aria-disabled={pending || undefined} {...props} />;
}
