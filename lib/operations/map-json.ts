import type { Json } from '@/lib/base/json';

export type Location = (string | number)[];
type Leaf = null | boolean | number | string;

/** A copy with every leaf, and optionally every key, passed through a function. Keys are visited in sorted order. */
export function mapJson(
  value: Json,
  leaf: (value: Leaf, at: Location) => Json,
  key: (name: string) => string = (name) => name,
  at: Location = [],
): Json {
  if (typeof value !== 'object' || value === null) return leaf(value, at);
  if (Array.isArray(value)) return value.map((element, index) => mapJson(element, leaf, key, [...at, index]));
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [key(name), mapJson(value[name] ?? null, leaf, key, [...at, name])]));
}

/** The RFC 6901 form. */
export function pointerTo(at: Location): string {
  return at.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
