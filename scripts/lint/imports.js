import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import ts from 'typescript';

/**
 * The path that an import names, or null for a package.
 * @type {(root: string, importer: string, specifier: string) => string | null}
 */
export function resolveImport(root, importer, specifier) {
  if (!/^(@\/|\.)/.test(specifier)) return null;
  const base = specifier.startsWith('@/')
    ? path.join(root, specifier.slice(2))
    : path.resolve(path.dirname(importer), specifier);
  return [`${base}.ts`, `${base}.tsx`, path.join(base, 'index.ts')].find(isFile) ?? base;
}

/**
 * A file is pure if nothing that it loads, however indirectly, is a Node module, the database or the queue, or
 * touches `process`. Type imports load nothing.
 * @type {(root: string, file: string, seen?: Set<string>) => boolean}
 */
export function isPure(root, file, seen = new Set()) {
  if (/^lib[\\/](db|jobs)[\\/]/.test(path.relative(root, file))) return false;
  if (seen.has(file) || !isFile(file)) return true;
  seen.add(file);

  /** @type {(node: ts.Node) => boolean | undefined} */
  const taints = (node) => {
    if (ts.isPropertyAccessExpression(node) && node.expression.text === 'process') return true;
    const specifier = loadedBy(node);
    if (!specifier) return ts.forEachChild(node, taints);
    const target = resolveImport(root, file, specifier);
    return target ? !isPure(root, target, seen) : isBuiltin(specifier);
  };
  return !taints(ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest));
}

/** @type {(node: ts.Node) => string | undefined} */
function loadedBy(node) {
  if (ts.isImportDeclaration(node) && !node.importClause?.isTypeOnly) return node.moduleSpecifier.text;
  if (ts.isExportDeclaration(node) && !node.isTypeOnly) return node.moduleSpecifier?.text;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) return node.arguments[0].text;
}

/** @type {(file: string) => boolean} */
const isFile = (file) => existsSync(file) && statSync(file).isFile();
