import { type Document, LineCounter, isMap, isNode, isScalar, isSeq, parseDocument, stringify, visit } from 'yaml';
import { type FieldError, GateError, formatPath } from '@/lib/base/errors';
import { type Json, type JsonObject, isJsonObject } from '@/lib/base/json';

export type WorkspaceText = {
  /** With `${env:NAME}` filled in. */
  file: JsonObject;
  /** A refusal that gives each mistake its line. */
  refusal: (errors: FieldError[]) => GateError;
};

/** Reviewers and agents can read these, so nothing from the environment may end up in them. */
const PUBLIC_SECTIONS = ['operations', 'policy'];

const placeholder = /\$(\$\{env:)|\$\{env:([^}]*)\}/g;

/** Causes that the parser's own words would not lead anyone to. */
const usualSlips = [
  [/^\s*```/, 'Remove the ``` lines, which are Markdown'],
  [/^\s*\/\//, 'A comment starts with #'],
  [/\u00a0/, 'This line holds a no-break space. Type an ordinary one in its place'],
  [/[{[].*:\s+\$\{env:/, 'Inside { } or [ ], put "${env:NAME}" in quotes'],
] as const;

/** Reads a workspace file, YAML or JSON. `name` is only for messages, which never quote a value. */
export function parseWorkspaceText(name: string, text: string, env: Record<string, string | undefined>): WorkspaceText {
  const lines = text.split(/\r\n?|\n/);
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join('\n'), { lineCounter, merge: true, prettyErrors: false, stringKeys: true });
  const refuse = (mistakes: Mistake[]): GateError => {
    const report = mistakes.map(({ offset, message }) => `${name}:${lineCounter.linePos(offset).line}: ${message}`);
    return new GateError('invalid_workspace', report.join('\n'));
  };
  const [mistake] = yamlMistakes(document);
  // Only the first: one slip of indentation upsets every line after it.
  if (mistake) {
    const line = lines[lineCounter.linePos(mistake.offset).line - 1] ?? '';
    throw refuse([{ ...mistake, message: usualSlips.find(([sign]) => sign.test(line))?.[1] ?? mistake.message }]);
  }

  const offsets = fieldOffsets(document.contents, []);
  const refusal = (errors: FieldError[]): GateError =>
    refuse(
      errors.map(({ path, message }) => ({
        offset: nearest(offsets, path),
        message: path ? `${path}: ${message}` : message,
      })),
    );

  const file: unknown = document.toJS({ maxAliasCount: 10_000 });
  if (!isJsonObject(file))
    throw refusal([{ path: '', message: 'A workspace file starts like "format: 1", then "slug: acme"' }]);

  const unset: FieldError[] = [];
  const filled = mapPrivateText(file, (value, path) =>
    value.replace(placeholder, (whole, escaped: string | undefined, variable: string) => {
      if (escaped) return escaped;
      if (!env[variable])
        unset.push({ path: formatPath(path), message: `The environment variable ${variable} is not set` });
      return env[variable] ?? whole;
    }),
  );
  if (unset.length > 0) throw refusal(unset);
  return { file: filled, refusal };
}

/** Escapes `${env:`, or an admin could type it into a name and read the operator's environment after the next apply. */
export function formatWorkspaceText(file: JsonObject): string {
  const escaped = mapPrivateText(file, (value) => value.replaceAll('${env:', () => '$${env:'));
  return stringify(escaped, { lineWidth: 0, merge: true });
}

type Mistake = { offset: number; message: string };

function yamlMistakes(document: Document): Mistake[] {
  const mistakes = [...document.errors, ...document.warnings].map(({ pos, code, message }) => ({
    offset: pos[0],
    message: code === 'MULTIPLE_DOCS' ? 'A file holds one workspace, so it has no second "---"' : message,
  }));
  visit(document, {
    Scalar(_key, { value, range }) {
      // JSON would carry these as null, or rounded.
      if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
        mistakes.push({ offset: range?.[0] ?? 0, message: 'This number cannot be kept exactly. Put it in quotes' });
      }
    },
    Alias(_key, alias, parents) {
      const anchored = alias.resolve(document);
      if (!anchored || parents.includes(anchored)) {
        const message = 'A value that starts with * must be in quotes, unless it names an anchor above it';
        mistakes.push({ offset: alias.range?.[0] ?? 0, message });
      }
    },
  });
  return mistakes.sort((a, b) => a.offset - b.offset);
}

/** Where each field starts, by its path. */
function fieldOffsets(node: unknown, path: PropertyKey[], offsets = new Map<string, number>()): Map<string, number> {
  const note = (step: PropertyKey, start: unknown, value: unknown): void => {
    if (isNode(start) && start.range) offsets.set(formatPath([...path, step]), start.range[0]);
    fieldOffsets(value, [...path, step], offsets);
  };
  if (isSeq(node)) node.items.forEach((item, index) => note(index, item, item));
  if (isMap(node)) for (const { key, value } of node.items) if (isScalar(key)) note(String(key.value), key, value);
  return offsets;
}

/** A field that is missing has no line, so it takes its parent's. */
function nearest(offsets: Map<string, number>, path: string): number {
  const parent = path.slice(0, Math.max(0, path.lastIndexOf('.'), path.lastIndexOf('[')));
  return offsets.get(path) ?? (parent ? nearest(offsets, parent) : 0);
}

function mapPrivateText(file: JsonObject, change: (text: string, path: PropertyKey[]) => string): JsonObject {
  const map = (value: Json, path: PropertyKey[]): Json => {
    if (path.length === 1 && PUBLIC_SECTIONS.includes(String(path[0]))) return value;
    if (typeof value === 'string') return change(value, path);
    if (Array.isArray(value)) return value.map((item, index) => map(item, [...path, index]));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, map(item, [...path, key])]));
  };
  return map(file, []) as JsonObject;
}
