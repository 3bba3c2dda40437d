'use client';

import { type ReactNode, createContext, use, useState, useSyncExternalStore } from 'react';

type Edited = { document: unknown; setDocument: (update: (document: unknown) => unknown) => void };

const EditedContext = createContext<Edited>({ document: {}, setDocument: () => {} });

/**
 * Holds one JSON document, which the fields inside it change by path. Whatever no field touches stays exactly as it
 * was, so that changing a title never changes a fingerprint.
 */
export function Editing({ initial, children }: { initial: unknown; children: ReactNode }): ReactNode {
  const [document, setDocument] = useState(initial);
  // Anything typed before the page's script has loaded would not reach the document.
  const ready = useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
  return (
    <EditedContext value={{ document, setDocument }}>
      <fieldset disabled={!ready} className="min-w-0 **:scroll-mb-28 **:placeholder:italic">
        {children}
      </fieldset>
    </EditedContext>
  );
}

/** Sends the document with the surrounding form. */
export function DocumentInput(): ReactNode {
  return <input type="hidden" name="document" value={JSON.stringify(use(EditedContext).document)} />;
}

/** `path` reads like `lookups[0].name`, as the server names a mistake. Setting undefined leaves the field out. */
export function useField<Value>(path: string): [Value | undefined, (value: Value | undefined) => void] {
  const { document, setDocument } = use(EditedContext);
  const steps = path.match(/[^.[\]]+/g) ?? [];
  const value = steps.reduce<unknown>(
    (owner, step) => (owner as Record<string, unknown> | undefined)?.[step],
    document,
  );
  return [value as Value | undefined, (next) => setDocument((current) => replaced(current, steps, next))];
}

/** For a control whose state says more than its value, such as "1." or a row with no name yet. */
export function useTyped<Value, Typed>(
  value: Value,
  show: (value: Value) => Typed,
): [Typed, (typed: Typed, value: Value) => void] {
  const [last, setLast] = useState<{ typed: Typed; value: Value } | null>(null);
  return [last && Object.is(last.value, value) ? last.typed : show(value), (typed, value) => setLast({ typed, value })];
}

/** Props that show a mistake under a control, and stop its form from being sent. */
export function refusing(mistake: string | null): {
  error?: string;
  ref: (control: HTMLInputElement | HTMLTextAreaElement | null) => void;
} {
  return { error: mistake ?? undefined, ref: (control) => control?.setCustomValidity(mistake?.split('\n')[0] ?? '') };
}

function replaced(owner: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  if (Array.isArray(owner)) return owner.with(Number(step), replaced(owner[Number(step)], rest, value));
  const fields = (owner ?? {}) as Record<string, unknown>;
  return { ...fields, [step]: replaced(fields[step], rest, value) };
}
