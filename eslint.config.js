import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of src/, from the bottom up. Each may import only those before it. */
const LAYERS = [
  ['model'],
  ['project', 'image', 'page', 'report', 'decide'],
  ['browser', 'compare', 'validate', 'changes', 'record'],
  ['explain'],
  ['capture'],
  ['reference', 'sources'],
  ['engine'],
  ['review', 'figma', 'agent', 'setup'],
  ['criteria', 'dev-server', 'test-runner'],
  ['cli'],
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
        .filter((other) => other !== folder),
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
  { files: ['addon/**'], rules: forbid(LAYERS.slice(2).flat().concat('project', 'image')) },
);
