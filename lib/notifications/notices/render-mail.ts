import { html } from 'hono/html';
import type { Figure, Item, Link, Message } from './compose';

type Html = ReturnType<typeof html>;

const DECIDES_NOTHING = 'Opening a link decides nothing: you sign in and read the whole action first.';

// Mail programs drop style sheets, so the console's palette is written into each element.
const INK = 'color:#18191f';
const MUTED = 'color:#5d606c';
const FONT = "font-family:Inter,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif";

/** The `html` tag escapes every value that is put into it. */
export async function renderMail(message: Message): Promise<{ subject: string; text: string; html: string }> {
  return {
    // A mail program would decode =?utf-8?b?…?= into characters that were never inspected.
    subject: message.subject.replaceAll('=?', '= ?'),
    text: asText(message),
    html: String(await asHtml(message)),
  };
}

function asText({ workspace, title, intro, items, more, preferencesUrl }: Message): string {
  const paragraphs = [
    [`${title} in ${workspace}`, intro],
    ...items.map(({ heading, sentence, warning, figures, facts, link }) => [
      `${heading}: ${sentence}`,
      warning && `Warning: ${warning}`,
      figures.map(({ text }) => text).join(' · '),
      ...facts,
      `${link.label}: ${link.url}`,
    ]),
    [more && `${more.label}: ${more.url}`],
    [DECIDES_NOTHING, `Choose your notices: ${preferencesUrl}`],
  ];
  return paragraphs
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function asHtml({ workspace, title, intro, items, more, preferencesUrl }: Message): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <meta name="format-detection" content="telephone=no,email=no,url=no" />
        <title>${title}</title>
      </head>
      <body style="margin:0;padding:24px 12px;background:#f7f7f8;${FONT};font-size:14px;line-height:1.5;${INK}">
        <div role="main" style="max-width:560px;margin:0 auto;overflow-wrap:anywhere;word-break:break-word">
          <p style="margin:0;font-size:13px;${MUTED}">Countersign · ${workspace}</p>
          <h1 style="margin:2px 0 0;font-size:20px">${title}</h1>
          ${intro && html`<p style="margin:4px 0 0;${MUTED}">${intro}</p>`}
          ${items.map((item) => (items.length === 1 ? inFull(item) : inBrief(item)))} ${more && button(more)}
          <p style="margin:20px 0 0;font-size:12px;${MUTED}">
            ${DECIDES_NOTHING} <a href="${preferencesUrl}" style="${MUTED}">Choose your notices</a>
          </p>
        </div>
      </body>
    </html>`;
}

function inFull({ sentence, warning, figures, facts, link }: Item): Html {
  return card(
    html`<p style="margin:0;font-size:16px;font-weight:600">${sentence}</p>
      ${warningOf(warning)} ${figuresOf(figures, 22)}
      <p style="margin:14px 0 0;padding-top:14px;border-top:1px solid #e5e5ea;${MUTED}">
        ${facts.map((fact) => html`${fact}<br />`)}
      </p>
      ${button(link)}`,
  );
}

function inBrief({ heading, sentence, warning, figures, facts, link }: Item): Html {
  return card(
    html`<p style="margin:0;font-size:12px;${MUTED}">${heading}</p>
      <p style="margin:0;font-weight:600">${sentence}</p>
      ${warningOf(warning)} ${figuresOf(figures, 16)}
      <p style="margin:6px 0 0;font-size:12px;${MUTED}">${facts.join(' · ')}</p>
      <p style="margin:8px 0 0"><a href="${link.url}" style="color:#4a48d4;font-weight:600">${link.label}</a></p>`,
  );
}

function card(content: Html): Html {
  const style = 'margin-top:14px;padding:18px 20px;background:#ffffff;border:1px solid #e5e5ea;border-radius:10px';
  return html`<div style="${style}">${content}</div>`;
}

function warningOf(warning: string | null): Html | null {
  const style = 'margin:10px 0 0;padding:8px 12px;border-radius:6px;background:#fdf3dc;color:#835200';
  return warning ? html`<p style="${style}"><strong>Warning.</strong> ${warning}</p>` : null;
}

function figuresOf(figures: Figure[], pixels: number): Html {
  const style = (danger?: boolean): string =>
    `display:inline-block;margin-right:16px;${danger ? 'color:#b81f2d' : INK}`;
  return html`<p style="margin:8px 0 0;font-size:${pixels}px;font-weight:600">
    ${figures.map(({ text, danger }) => html`<span style="${style(danger)}">${text}</span> `)}
  </p>`;
}

function button({ label, url }: Link): Html {
  const style =
    'display:inline-block;padding:10px 20px;border-radius:6px;background:#4f4ddb;color:#ffffff;font-weight:600;text-decoration:none';
  return html`<p style="margin:16px 0 0"><a href="${url}" style="${style}">${label}</a></p>`;
}
