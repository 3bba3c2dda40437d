import { LRUCache } from 'lru-cache';
import { type Json, isJsonObject } from '@/lib/base/json';
import { type Mistake, type Variables, findMistake } from './check';
import { holds } from './condition';
import { ExpressionError, pointAt } from './errors';
import { type Scope, compile, evaluate } from './evaluate';
import { pathOf } from './syntax';
import { toText } from './values';

/** A stretch of a template: the admin's own text, or the source between one `{{` and its `}}`. */
export type Piece = { text: string; isExpression: boolean; position: number };

const templates = new LRUCache<string, Piece[]>({ max: 5000, memoMethod: split });
const constants = new WeakMap<object, boolean>();
const NEVER_CLOSED = 'This {{ is never closed';
const celToken = /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}]/g;

export function piecesOf(template: string): Piece[] {
  return template.includes('{{') ? templates.memo(template) : [{ text: template, isExpression: false, position: 0 }];
}

function split(template: string): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  for (const { open, close } of spansOf(template)) {
    if (close < 0) throw new ExpressionError(pointAt(template, open, NEVER_CLOSED));
    pieces.push({ text: template.slice(position, open), isExpression: false, position });
    pieces.push({ text: template.slice(open + 2, close), isExpression: true, position: open + 2 });
    position = close + 2;
  }
  pieces.push({ text: template.slice(position), isExpression: false, position });
  return pieces.filter((piece) => piece.isExpression || piece.text !== '');
}

/** Where each `{{` and its `}}` start. For one that is never closed, which comes last, `close` is -1. */
export function spansOf(template: string): { open: number; close: number }[] {
  const spans = [];
  for (let open = template.indexOf('{{'); open >= 0;) {
    const close = closingBraces(template, open + 2);
    spans.push({ open, close });
    open = close < 0 ? -1 : template.indexOf('{{', close + 2);
  }
  return spans;
}

/** Steps over the expression's own strings and maps, which may hold `}}`. */
function closingBraces(template: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of template.slice(start).matchAll(celToken)) {
    if (token === '}' && depth === 0 && template[start + index + 1] === '}') return start + index;
    if (token === '{') depth++;
    if (token === '}') depth = Math.max(0, depth - 1);
  }
  return -1;
}

/** The expression, if the template is nothing else. A YAML block ends in a line break, which does not count. */
export function soleExpression(template: string): string | null {
  const [first, ...rest] = piecesOf(template.replace(/\r?\n$/, ''));
  return first?.isExpression && rest.length === 0 ? first.text : null;
}

/** A pack's tables are large and hold no expression, and each is searched only once. */
function isConstant(template: Json): boolean {
  if (typeof template !== 'object' || template === null) return !String(template).includes('{{');
  if (!constants.has(template)) constants.set(template, Object.values(template).every(isConstant));
  return constants.get(template)!;
}

/**
 * Fills in every string of a JSON template. Undefined means that the whole field is to be left out. A part with
 * nothing to fill in is the template's own, and must not be changed.
 */
export function render(template: Json | undefined, scope: Scope): Json | undefined {
  if (typeof template === 'object' && template !== null && isConstant(template)) return template;
  if (Array.isArray(template)) {
    return template.map((element) => render(element, scope)).filter((element) => element !== undefined);
  }
  if (isJsonObject(template)) {
    const fields = Object.entries(template).map(([key, field]) => [key, render(field, scope)] as const);
    return Object.fromEntries(fields.filter((field): field is [string, Json] => field[1] !== undefined));
  }
  if (typeof template !== 'string') return template;
  const source = soleExpression(template);
  if (source !== null) return isAbsent(source, scope, 'args') ? undefined : evaluate(source, scope);
  return renderParts(template, scope)
    .map(({ text }) => text)
    .join('');
}

export function renderParts(template: string, scope: Scope): { text: string; filled: boolean }[] {
  return piecesOf(template).map(({ text, isExpression }) => ({
    text: isExpression ? toText(evaluate(text, scope) ?? null) : text,
    filled: isExpression,
  }));
}

/** Null when the template comes to null or to an absent argument. */
export function renderText(template: Json | undefined, scope: Scope): string | null {
  const value = render(template, scope) ?? null;
  return value === null ? null : toText(value);
}

/** Whether the expression only names a field of `variable`, and that field is not there. */
export function isAbsent(source: string, scope: Scope, variable: string): boolean {
  const path = pathOf(compile(source).ast);
  if (path?.[0] !== variable) return false;
  let value: unknown = scope;
  for (const name of path) {
    if (!isJsonObject(value)) return false;
    if (!Object.hasOwn(value, name)) return true;
    value = value[name];
  }
  return false;
}

/** A condition in an operation, where the braces may be left off. */
export function templateHolds(template: string | boolean, scope: Scope): boolean {
  return typeof template === 'boolean' ? template : holds(soleExpression(template.trim()) ?? template, scope);
}

/** The first mistake in a template, pointed at, or null. */
export function checkTemplate(template: string, variables: Variables, expected?: 'bool'): string | null {
  const mistake = findTemplateMistake(template, variables, expected);
  return mistake && pointAt(template, mistake.position, mistake.message);
}

export function findTemplateMistake(template: string, variables: Variables, expected?: 'bool'): Mistake | null {
  const unclosed = spansOf(template).find(({ close }) => close < 0);
  if (unclosed) return { position: unclosed.open, message: NEVER_CLOSED };
  try {
    return expected ? conditionMistake(template, variables) : firstMistake(piecesOf(template), variables);
  } catch (error) {
    if (error instanceof ExpressionError) return { position: 0, message: error.message };
    throw error;
  }
}

function conditionMistake(template: string, variables: Variables): Mistake | null {
  if (!template.includes('{{')) return findMistake(template, variables, 'bool');
  if (soleExpression(template.trim()) === null) return { position: 0, message: 'Write a condition as one {{ }}' };
  return firstMistake(piecesOf(template), variables, 'bool');
}

function firstMistake(pieces: Piece[], variables: Variables, expected?: 'bool'): Mistake | null {
  for (const { text, isExpression, position } of pieces) {
    const mistake = isExpression ? findMistake(text, variables, expected) : null;
    if (mistake) return { ...mistake, position: position + mistake.position };
  }
  return null;
}
