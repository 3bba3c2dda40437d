import type { Json } from '@/lib/base/json';
import { ExpressionError } from './errors';
import { type Scope, compile, evaluate } from './evaluate';
import { piecesOf } from './template';

/** Fills in a URL path. A value stays inside its segment, unless the admin asked for `segments(...)`. */
export function renderPath(template: string, scope: Scope): string {
  let path = '';
  for (const { text, isExpression } of piecesOf(template.trim())) {
    if (!isExpression) path += text.replace(/[^!-~]+/g, encodeURIComponent);
    else if (path.includes('?')) path += encodeURIComponent(scalar(evaluate(text, scope)));
    else
      path += segmentsOf(text, scope, path === '')
        .map(encodeSegment)
        .join('/');
  }
  const [beforeQuery = ''] = path.split('?');
  if (/(^|\/)(\.|%2e){1,2}(\/|$)/i.test(beforeQuery)) throw badSegment();
  return path.startsWith('/') ? path : `/${path}`;
}

export function encodeSegment(segment: string): string {
  if (segment === '' || segment === '.' || segment === '..') throw badSegment();
  return encodeURIComponent(segment);
}

function segmentsOf(source: string, scope: Scope, opensPath: boolean): string[] {
  const { ast } = compile(source);
  const value = evaluate(source, scope);
  const asked = (ast.op === 'call' || ast.op === 'rcall') && ast.args[0] === 'segments';
  if (!asked || !Array.isArray(value)) return [scalar(value)];
  return (opensPath && value[0] === '' ? value.slice(1) : value).map(scalar);
}

function scalar(value: Json | undefined): string {
  if (value === undefined || typeof value === 'object') {
    throw new ExpressionError('A value in a path must be a text or a number');
  }
  return String(value);
}

function badSegment(): ExpressionError {
  return new ExpressionError('A path segment cannot be empty, "." or ".."');
}
