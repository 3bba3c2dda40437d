import { notFound } from 'next/navigation';
import { z } from 'zod';
import { isGateError } from '@/lib/base/errors';
import { type JsonObject, isJsonObject } from '@/lib/base/json';
import { parseStrictJson } from '@/lib/base/strict-json';

/** What an editor sends: a JSON object in one field, held to the same rules as a request to the API. */
export const jsonDocument = z.string().transform((text, context): JsonObject => {
  try {
    const document = parseStrictJson(text);
    if (isJsonObject(document)) return document;
    context.addIssue('Expected a JSON object');
  } catch (error) {
    if (!isGateError(error)) throw error;
    context.addIssue(error.message);
  }
  return z.NEVER;
});

export const versionNumber = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** A version named in a page's address, if there is one. */
export function versionIn(parameter: unknown): number | undefined {
  return parameter === undefined ? undefined : (versionNumber.safeParse(parameter).data ?? notFound());
}

export type PageProps<Params = object> = {
  params: Promise<{ slug: string } & Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
};
