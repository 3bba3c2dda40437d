import { GateError } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';

/** Counts bytes as they arrive, so that an endless reply is refused before it fills memory. */
export function byteCounter(mostBytes: number = limits.replyBytes): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    if ((total += bytes) <= mostBytes) return;
    const limit = `${mostBytes / 1024 / 1024} MiB`;
    throw new GateError(
      'too_large',
      `The target replied with over ${limit}. Narrow the arguments and propose in parts.`,
    );
  };
}
