import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', '**/*.e2e-spec.ts'];
const BROWSER = `AbortSignal FormData URLSearchParams addEventListener crypto document fetch history
  localStorage location performance setTimeout window`.split(/\s+/);

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.data']),
  js.configs.recommended,
  {
    files: ['**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['apps/payments/public/*.js'],
    languageOptions: { globals: Object.fromEntries(BROWSER.map((name) => [name, 'readonly'])) },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: TESTS,
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
