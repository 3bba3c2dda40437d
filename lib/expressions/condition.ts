import { type Variables, findMistake } from './check';
import { ExpressionError, pointAt } from './errors';
import { type Scope, evaluate } from './evaluate';

export type { Shape, Variables } from './check';

/** The mistake in a condition, with its position pointed at, or null. */
export function checkCondition(source: string, variables: Variables): string | null {
  const mistake = findMistake(source, variables, 'bool');
  return mistake && pointAt(source, mistake.position, mistake.message);
}

/** Throws when the condition fails or gives anything but a boolean, so that no caller can take that for false. */
export function holds(source: string, context: Scope): boolean {
  const result = evaluate(source, context);
  if (typeof result !== 'boolean') throw new ExpressionError(`Expected true or false from \`${source.trim()}\``);
  return result;
}
