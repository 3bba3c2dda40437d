import nextVitals from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { layers } from './scripts/lint/layers.js';

const TESTS = ['**/*.test.{ts,tsx}', 'e2e/**'];

// No rule here needs type information, which would make linting as slow as tsc.
export default defineConfig(
  globalIgnores([
    '**/dist/',
    '.next/',
    '.countersign*/',
    'lib/db/generated/',
    'next-env.d.ts',
    'test-results/',
    'playwright-report/',
  ]),
  nextVitals,
  tseslint.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['{app,cli,components,lib,demo,sdk}/**/*.{ts,tsx}'],
    ignores: TESTS,
    plugins: { countersign: { rules: { layers } } },
    rules: { 'countersign/layers': 'error' },
  },
  {
    // React's rules are slow, and they mistake Playwright's `use` for a hook.
    ignores: ['app/**', 'components/**'],
    rules: Object.fromEntries(
      nextVitals
        .flatMap(({ rules = {} }) => Object.keys(rules))
        .filter((rule) => /^react(-hooks)?\//.test(rule))
        .map((rule) => [rule, 'off']),
    ),
  },
);
