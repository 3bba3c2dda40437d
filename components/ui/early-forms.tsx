import type { ReactNode } from 'react';

// `Form` removes `data-asleep` and sends `awake` once its own script runs. If a script fails, that may never happen, so
// the browser posts the form itself.
const script = `{
  const edited = new WeakSet();
  let hasFailed = false;
  addEventListener('input', ({ target }) => target.form && edited.add(target.form));
  addEventListener('error', ({ target }) => {
    if (target !== window && target.tagName !== 'SCRIPT') return;
    hasFailed = true;
    for (const form of document.forms) form.dispatchEvent(new Event('awake'));
  }, true);
  addEventListener('submit', (event) => {
    const { target: form, submitter } = event;
    if (hasFailed || !form.matches('[data-asleep]') || !edited.has(form)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    form.inert = true;
    form.addEventListener('awake', () => ((form.inert = false), form.requestSubmit(submitter)), { once: true });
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
