import type { Json } from '@/lib/base/json';
import { markText } from '@/lib/base/untrusted-text';

/** Why a file does not verify. The message follows the name of the place. */
export class Fault extends Error {
  override readonly name = 'Fault';
}

/** Runs a check, and puts the place in front of any fault. */
export function at<Result>(place: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw placed(place, error);
  }
}

export function placed(place: string, error: unknown): unknown {
  return error instanceof Fault ? new Fault(`${place}: ${error.message}`) : error;
}

/** A value from the file, safe to print to a terminal. */
export function quote(value: Json | undefined): string {
  return value === undefined ? '(none)' : markText(JSON.stringify(value).slice(0, 120));
}
