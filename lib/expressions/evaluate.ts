import type { ASTNode, ParseResult } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import type { Json } from '@/lib/base/json';
import { withinBudget } from './budget';
import { newEnvironment } from './environment';
import { explainFailure } from './errors';
import { registerRewritten, rewrite } from './rewrite';
import { toJson } from './values';

/** The variables that an expression sees, as JSON values. */
export type Scope = Record<string, unknown>;

export type Program = { ast: ASTNode; run: ParseResult };

const environment = registerRewritten(newEnvironment());
const programs = new LRUCache<string, Program>({
  max: 5000,
  memoMethod: (source) => {
    const { ast } = environment.parse(source);
    return { ast, run: environment.parse(rewrite(ast)) };
  },
});

export function compile(source: string): Program {
  return programs.memo(source);
}

/** Undefined stands for an empty optional. Throws an ExpressionError. */
export function evaluate(source: string, scope: Scope): Json | undefined {
  try {
    // `||` and `exists` absorb errors, but toJson spends too, so a budget that ran out inside them still fails.
    return withinBudget(() => toJson(compile(source).run(scope)));
  } catch (error) {
    throw explainFailure(error, source);
  }
}
