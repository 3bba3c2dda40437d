import { isUtf8 } from 'node:buffer';
import { GateError } from '@/lib/base/errors';
import { limits } from '@/lib/base/limits';
import type { Imported } from '@/lib/operations/import/draft';
import { draftsFromOpenApi } from '@/lib/operations/import/from-openapi';
import { draftsFromToolSchemas } from '@/lib/operations/import/from-tools';

export type Document = { bytes: Uint8Array } & ({ format: 'openapi'; connection: string } | { format: 'tools' });

/** The drafts in a file, or in pasted text. */
export function readDocument(document: Document): Imported {
  const { bytes } = document;
  if (bytes.length > limits.requestBytes) {
    throw new GateError('too_large', 'This is over 1 MiB. Cut it down to the operations that you need.');
  }
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new GateError('invalid_request', 'This is not UTF-8 text. Save it as UTF-8.');
  const text = new TextDecoder().decode(bytes);
  if (!text.trim())
    throw new GateError('invalid_request', 'There is nothing to read. Choose a file, or paste its text.');
  return document.format === 'openapi' ? draftsFromOpenApi(text, document.connection) : draftsFromToolSchemas(text);
}
