import type { Json } from '@/lib/base/json';

export type Reading = { value: Json | undefined; mistake: string | null };

/** Reads what is typed into a field that takes any value: JSON where it is JSON, and otherwise the text itself. */
export function readValue(text: string): Reading {
  if (text.trim() === '') return { value: undefined, mistake: null };
  try {
    const value = JSON.parse(text) as Json;
    // A long id would be rounded, and so stays text.
    return {
      value: typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value,
      mistake: null,
    };
  } catch (error) {
    const meantAsJson = /^\s*(\[|\{(?!\{))/.test(text);
    return { value: text, mistake: meantAsJson ? `This is not valid JSON. ${(error as Error).message}` : null };
  }
}

/** The reverse of `readValue`. A text that would read as something else is shown in quotes. */
export function showValue(value: Json | undefined): string {
  if (value === undefined) return '';
  if (typeof value === 'string') {
    const reading = readValue(value);
    if (reading.value === value && !reading.mistake) return value;
  }
  const line = JSON.stringify(value);
  return line.length <= 60 ? line : JSON.stringify(value, null, 2);
}
