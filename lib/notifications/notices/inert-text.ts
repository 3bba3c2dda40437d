import { markText } from '@/lib/base/untrusted-text';

const webAddress = /(?:[a-z][a-z\d+.-]{0,30}:\/\/|www\.)\S*/gi;

/**
 * Text that may hold an agent's or a target's words, for a reader that is not ours. It is one line, so that it cannot
 * pose as the lines around it, and a web address in it is broken up, so that no mail program makes a link of it.
 */
export function inertText(text: string, mostCharacters: number): string {
  const characters = [...text.slice(0, 2 * mostCharacters + 1)];
  const start = characters.length > mostCharacters ? `${characters.slice(0, mostCharacters).join('')}…` : text;
  return markText(start)
    .replace(/\s+/g, ' ')
    .replace(webAddress, (address) => address.replace(/[:.]/g, '[$&]'));
}
