/** One value per process. Module state will not do: the command's bundle and the console's each load `lib/`. */
export function singleton<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, unknown>;
  return (holder[Symbol.for(`countersign.${name}`)] ??= create()) as T;
}
