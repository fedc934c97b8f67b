import { rmSync } from 'node:fs';
import { defineConfig, type Options } from 'tsup';

rmSync('dist', { recursive: true, force: true });

const esm: Options = { format: 'esm', treeshake: true, splitting: true };
const standalone: Options = { format: 'iife', platform: 'browser', target: 'es2022', minify: true, outExtension: () => ({ js: '.js' }) };

export default defineConfig([
  {
    ...esm,
    platform: 'node',
    target: 'node20.19',
    entry: {
      cli: 'src/cli/main.ts',
      jest: 'src/test-runner/jest-config.ts',
      'jest-reporter': 'src/test-runner/reporter.ts',
      'write-schemas': 'src/setup/write-schemas.ts',
      'test-runner': 'src/test-runner/hook.ts',
    },
  },
  { ...standalone, entry: { page: 'src/page/entry.ts' } },
]);
