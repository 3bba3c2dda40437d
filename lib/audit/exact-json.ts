import { type ValueNode, parse } from '@humanwhocodes/momoa';
import Big from 'big.js';
import { formatPath } from '@/lib/base/errors';
import type { Json } from '@/lib/base/json';
import { markText } from '@/lib/base/untrusted-text';
import { Fault, quote } from './fault';

/**
 * Reads signed JSON, however it is spaced. It refuses whatever would show a reader one thing while another is verified:
 * a repeated key, or digits that parsing drops. Unlike a request, it may hold anything that a target replied with.
 */
export function parseExactJson(text: string): Json {
  try {
    const value = JSON.parse(text) as Json;
    const isAsWritten = JSON.stringify(value) === text && !text.includes('\\ud');
    if (!isAsWritten) inspect(parse(text).body, [], text);
    return value;
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (text.includes('\0')) throw new Fault('it is not UTF-8 text. If it was saved as UTF-16, save it as UTF-8');
    throw new Fault(`it is not valid JSON (${markText((error as Error).message)})`);
  }
}

function inspect(node: ValueNode, path: (string | number)[], source: string): void {
  const refuse = (what: string, at = path): never => {
    throw new Fault(`the field ${quote(formatPath(at))} ${what}`);
  };
  if (node.type === 'Array') {
    node.elements.forEach(({ value }, index) => inspect(value, [...path, index], source));
  } else if (node.type === 'Object') {
    const seen = new Set<string>();
    for (const { name, value } of node.members) {
      const key = name.type === 'String' ? name.value : name.name;
      if (seen.has(key)) refuse('appears twice', [...path, key]);
      if (!key.isWellFormed()) refuse('holds a lone surrogate');
      seen.add(key);
      inspect(value, [...path, key], source);
    }
  } else if (node.type === 'String' && !node.value.isWellFormed()) {
    refuse('holds a lone surrogate');
  } else if (node.type === 'Number') {
    const written = source.slice(node.loc.start.offset, node.loc.end.offset);
    if (!Number.isFinite(node.value) || !new Big(written).eq(node.value))
      refuse('has digits that the gate never writes');
  }
}
