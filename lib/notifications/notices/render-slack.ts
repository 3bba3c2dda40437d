import type { JsonObject } from '@/lib/base/json';
import type { Item, Link, Message } from './compose';

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const escape = (text: string): string => text.replace(/[&<>]/g, (character) => entities[character] ?? '');

/** Slack reads no markup, mention or emoji code in this. */
const plain = (text: string): JsonObject => ({ type: 'plain_text', text: escape(text), emoji: false });

/** For the gate's own words and addresses only. */
const marked = (text: string): JsonObject => ({ type: 'mrkdwn', text, verbatim: true });

const linked = ({ label, url }: Link): string => `<${url}|${label}>`;

/** The body for an incoming webhook. It has links and no buttons, so nothing can be decided from Slack. */
export function renderSlack({ workspace, title, intro, items, more }: Message): JsonObject {
  return {
    // What a phone shows. Slack parses this field, so the sentence stays out of it.
    text: [title, ...(items.length === 1 ? items.flatMap(({ figures }) => figures.map(({ text }) => text)) : [])].join(
      ' · ',
    ),
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'header', text: plain(title) },
      { type: 'context', elements: [plain([`Countersign · ${workspace}`, intro].filter(Boolean).join(' · '))] },
      ...items.flatMap((item) => blocksOf(item, items.length > 1)),
      ...(more ? [{ type: 'section', text: marked(linked(more)) }] : []),
    ],
  };
}

function blocksOf({ heading, sentence, warning, figures, facts, link }: Item, oneOfMany: boolean): JsonObject[] {
  const headline = [...figures.map(({ text }) => `*${text}*`), linked(link)].join('  ·  ');
  return [
    ...(oneOfMany ? [{ type: 'divider' }] : []),
    { type: 'section', text: plain(oneOfMany ? `${heading}: ${sentence}` : sentence) },
    { type: 'section', text: marked(warning ? `:warning: ${warning}\n${headline}` : headline) },
    { type: 'context', elements: [plain(facts.join(' · '))] },
  ];
}
