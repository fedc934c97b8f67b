import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/, from the bottom up. Each may import only those before it. */
const LAYERS = [
  ['model'],
  ['wording'],
  ['project', 'image', 'page'],
  ['compare', 'invariants'],
  ['capture', 'verdict'],
  ['explain', 'plan', 'report'],
  ['references'],
  ['engine'],
  ['adapters'],
];

const forbid = (folders) => ({
  '@typescript-eslint/no-restricted-imports': [
    'error',
    {
      patterns: [
        {
          regex: `^(\\.\\./)+(src/)?(${folders.join('|')})/`,
          message: 'Imports run one way; see docs/architecture.md.',
        },
      ],
    },
  ],
});

const oneWayImports = LAYERS.flatMap((layer, level) =>
  layer.map((folder) => ({
    files: [`src/${folder}/**`],
    rules: forbid([
      ...LAYERS.slice(level)
        .flat()
        // The page has an invariants folder of its own.
        .filter((other) => other !== folder && !(folder === 'page' && other === 'invariants')),
      'addon',
    ]),
  })),
);

export default defineConfig(
  globalIgnores(['dist', 'storybook-static', '**/.cache', '.design-gate']),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: '^_', argsIgnorePattern: '^_' }],
      '@typescript-eslint/no-invalid-void-type': 'off',
    },
  },
  {
    files: ['{src,addon}/**/*.{ts,tsx}', 'preset.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  oneWayImports,
  {
    files: ['addon/**'],
    rules: forbid(['project', 'image', 'compare', 'capture', 'explain', 'plan', 'references', 'engine', 'adapters']),
  },
);
