/** Every distinct key and scalar in a value, as text. A large action repeats most of its own. */
export function textsIn(value: unknown, found = new Set<string>()): Set<string> {
  if (Array.isArray(value)) {
    for (const item of value) textsIn(item, found);
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) textsIn(item, found.add(key));
  } else if (value !== null && value !== undefined) {
    found.add(String(value));
  }
  return found;
}
