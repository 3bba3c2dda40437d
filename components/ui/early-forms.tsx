import type { ReactNode } from 'react';

/** After this long the script may never come, and the browser posts the form itself. */
const LONGEST_HOLD_MS = 10_000;

// `Form` removes `data-asleep` and sends `awake` once its own script runs.
const script = `{
  const edited = new WeakSet();
  addEventListener('input', ({ target }) => target.form && edited.add(target.form));
  addEventListener('submit', (event) => {
    const { target: form, submitter } = event;
    if (!form.matches('[data-asleep]') || !edited.delete(form)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    form.inert = true;
    const send = () => form.inert && ((form.inert = false), form.requestSubmit(submitter));
    form.addEventListener('awake', send);
    setTimeout(send, ${LONGEST_HOLD_MS});
  }, true);
}`;

/** A form that the browser posts comes back empty if it is refused. So one that has been edited waits for the page's script. */
export function HoldEarlyForms({ nonce }: { nonce: string | undefined }): ReactNode {
  // The browser hides the nonce once it has read it.
  return (
    <script nonce={nonce} suppressHydrationWarning>
      {script}
    </script>
  );
}
