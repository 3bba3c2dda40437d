import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { calculate } from './arithmetic';
import { spend, spendOn } from './budget';
import { ExpressionError } from './errors';
import { compilePattern } from './functions';
import { bindingOf, childrenOf } from './syntax';
import { equal, isMap } from './values';

const STEPS_PER_TURN = 4;

/**
 * cel-js lets nobody replace an operator or a built-in function, and has no cost limit. So an expression is printed
 * again before it runs, with calls to the functions below where the gate's behaviour differs.
 */
export function rewrite(node: ASTNode): string {
  switch (node.op) {
    case 'value':
      return node.input.slice(node.range.start, node.range.end);
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${rewrite(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `dyn(${rewrite(node.args[0])})${node.op.slice(0, -1)}_key(${rewrite(node.args[1])})]`;
    case 'list':
      return `dyn([${list(node.args)}])`;
    case 'map':
      return `dyn({${node.args.map(([key, value]) => `${rewrite(key)}: ${rewrite(value)}`).join(', ')}})`;
    case '?:':
      return `(${rewrite(node.args[0])} ? dyn(${rewrite(node.args[1])}) : dyn(${rewrite(node.args[2])}))`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${rewrite(node.args)})`;
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return `_calculate("${node.op}", ${list(node.args)})`;
    case '==':
      return `_equal(${list(node.args)})`;
    case '!=':
      return `(!_equal(${list(node.args)}))`;
    case 'in':
      return `_in(${list(node.args)})`;
    case 'call':
      return call(...node.args);
    case 'rcall':
      return loop(node) ?? method(...node.args);
    default:
      return `(${rewrite(node.args[0])} ${node.op} ${rewrite(node.args[1])})`;
  }
}

function list(nodes: ASTNode[]): string {
  return nodes.map(rewrite).join(', ');
}

function paid(node: ASTNode): string {
  return `_paid(${rewrite(node)})`;
}

function call(name: string, parameters: ASTNode[]): string {
  const [first] = parameters;
  if (name === 'has' && first?.op === '.') return `_has(${rewrite(first.args[0])}, "${first.args[1]}")`;
  if (name === 'matches') return `_matches(${list(parameters)})`;
  if (name === 'size') return `size(_measured(${list(parameters)}))`;
  return `${name}(${parameters.map(paid).join(', ')})`;
}

function method(name: string, receiver: ASTNode, parameters: ASTNode[]): string {
  if (name === 'matches' || name === 'size') return call(name, [receiver, ...parameters]);
  if (name === 'join') return `_join(${list([receiver, ...parameters])}${parameters.length ? '' : ', ""'})`;
  const free = ['bind', 'of', 'none', 'or', 'orValue'].includes(name);
  return `${free ? rewrite(receiver) : paid(receiver)}.${name}(${list(parameters)})`;
}

/** A loop pays for all its turns before the first. */
function loop(node: ASTNode & { op: 'rcall' }): string | null {
  const binding = bindingOf(node);
  if (!binding?.loops) return null;
  const stepsPerTurn = STEPS_PER_TURN + countNodes(binding.inner);
  return `_range(${rewrite(binding.outer)}, ${stepsPerTurn}).${node.args[0]}(${binding.name}, ${list(binding.inner)})`;
}

function countNodes(nodes: ASTNode[]): number {
  return nodes.reduce((count, node) => count + 1 + countNodes(childrenOf(node)), 0);
}

export function registerRewritten(environment: Environment): Environment {
  return environment
    .registerFunction('_calculate(string, dyn, dyn): dyn', calculate)
    .registerFunction('_equal(dyn, dyn): bool', equal)
    .registerFunction('_paid(dyn): dyn', spendOn)
    .registerFunction('_measured(dyn): dyn', (value: unknown) => (Array.isArray(value) ? value : spendOn(value)))
    .registerFunction('_key(dyn): dyn', (key: unknown) => (Number.isInteger(key) ? BigInt(key as number) : key))
    .registerFunction('_has(dyn, string): bool', (map: unknown, key: string) => isMap(map) && Object.hasOwn(map, key))
    .registerFunction('_in(dyn, dyn): bool', contains)
    .registerFunction('_range(dyn, int): dyn', range)
    .registerFunction('_join(dyn, dyn): string', join)
    .registerFunction('_matches(dyn, dyn): bool', matches);
}

function contains(sought: unknown, collection: unknown): boolean {
  if (Array.isArray(collection)) return collection.some((value) => equal(value, sought));
  if (isMap(collection)) return typeof sought !== 'object' && Object.hasOwn(collection, String(sought));
  throw new ExpressionError('`in` needs a list or a map');
}

function range(collection: unknown, stepsPerTurn: bigint): unknown[] {
  const elements = isMap(collection) ? Object.keys(collection).sort() : collection;
  if (!Array.isArray(elements)) throw new ExpressionError('Expected a list or a map to go through');
  spend(elements.length * Number(stepsPerTurn));
  return elements;
}

function join(elements: unknown, separator: unknown): string {
  if (
    !Array.isArray(elements) ||
    typeof separator !== 'string' ||
    elements.some((value) => typeof value === 'object')
  ) {
    throw new ExpressionError('`join` needs a list of texts or numbers');
  }
  spend(elements.length * separator.length);
  return elements.map(spendOn).join(separator);
}

function matches(text: unknown, pattern: unknown): boolean {
  if (typeof text !== 'string' || typeof pattern !== 'string') throw new ExpressionError('`matches` needs two texts');
  spend(text.length * Math.ceil(pattern.length / 32));
  return compilePattern(pattern).matcher(text).find();
}
