import { type ValueNode, parse } from '@humanwhocodes/momoa';
import { GateError, fieldsError, formatPath } from './errors';
import type { Json } from './json';
import { limits } from './limits';

type Path = (string | number)[];

/**
 * Reads JSON, refusing whatever two readers could take differently or the database could not keep:
 * duplicate keys, integers past 2^53, NUL and lone surrogates.
 */
export function parseStrictJson(text: string): Json {
  let value: Json;
  let tree: ValueNode;
  try {
    tree = parse(text).body;
    value = JSON.parse(text) as Json;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    // The parser puts some early ends at 1:1.
    const { message } = error as Error;
    const cause = message.startsWith('Unexpected end') ? `it ends too soon (line ${text.split('\n').length})` : message;
    throw new GateError('invalid_request', `This is not valid JSON: ${cause.toWellFormed()}`);
  }
  inspect(tree, [], text);
  return value;
}

function inspect(node: ValueNode, path: Path, source: string): void {
  const refuse = (message: string, at = path, { start } = node.loc): never => {
    throw fieldsError('invalid_request', [
      { path: formatPath(at).toWellFormed(), message: `${message} (line ${start.line})` },
    ]);
  };
  if ((node.type === 'Array' || node.type === 'Object') && path.length >= limits.requestDepth) throw tooDeep();

  if (node.type === 'Array') {
    node.elements.forEach(({ value }, index) => inspect(value, [...path, index], source));
  } else if (node.type === 'Object') {
    const seen = new Set<string>();
    for (const { name, value } of node.members) {
      const key = name.type === 'String' ? name.value : name.name;
      if (seen.has(key)) refuse('Duplicate key', [...path, key], name.loc);
      if (!isStorable(key)) refuse('A key holds NUL or a lone surrogate');
      seen.add(key);
      inspect(value, [...path, key], source);
    }
  } else if (node.type === 'String' && !isStorable(node.value)) {
    refuse('Text may not hold NUL or a lone surrogate');
  } else if (node.type === 'Number' && Math.abs(node.value) > Number.MAX_SAFE_INTEGER) {
    const isPlainInteger = /^-?\d+(\.0*)?$/.test(source.slice(node.loc.start.offset, node.loc.end.offset));
    if (isPlainInteger || !Number.isFinite(node.value))
      refuse('This number is too large to keep exactly. Send it as a string');
  }
}

export function isStorable(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

function tooDeep(): GateError {
  return new GateError('invalid_request', `The JSON is nested more than ${limits.requestDepth} levels deep.`);
}
