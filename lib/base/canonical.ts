import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError('Only JSON values have a canonical form');
  return text;
}

export function digestText(text: string): string {
  return `sha256:${hash('sha256', text)}`;
}

export function digest(value: unknown): string {
  return digestText(canonicalJson(value));
}
