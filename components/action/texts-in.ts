/** Every key and every scalar in a value, as text. */
export function* textsIn(value: unknown): Generator<string> {
  if (Array.isArray(value)) {
    for (const item of value) yield* textsIn(item);
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      yield key;
      yield* textsIn(item);
    }
  } else if (value !== null && value !== undefined) {
    yield String(value);
  }
}
