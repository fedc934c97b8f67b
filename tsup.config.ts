import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Options } from 'tsup';
import manifest from './package.json';

rmSync('dist', { recursive: true, force: true });

const { managerEntries, previewEntries, nodeEntries } = manifest.bundler;
const named = (files: string[]): Record<string, string> =>
  Object.fromEntries(files.map((file) => [file.replace(/^.*\/|\.\w+$/g, ''), file]));

/** Reads `./x.css?inline` as text, as Vite does for the panel's stories. */
const inlineCss: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'inline-css',
  setup(build) {
    build.onResolve({ filter: /\.css\?inline$/ }, ({ path, resolveDir }) => ({
      path,
      namespace: 'inline-css',
      pluginData: resolve(resolveDir, path.replace('?inline', '')),
    }));
    build.onLoad({ filter: /./, namespace: 'inline-css' }, ({ pluginData }) => ({
      contents: readFileSync(pluginData as string),
      loader: 'text',
    }));
  },
};

const MANAGER_GLOBALS: Record<string, string> = {
  'storybook/manager-api': '__STORYBOOK_API__',
  'storybook/theming': '__STORYBOOK_THEMING__',
  'storybook/internal/components': '__STORYBOOK_COMPONENTS__',
};

/**
 * Storybook's own build of the manager turns these imports into the same globals, but fails on a path or a name that
 * its version lacks. Read here, a missing name is undefined, so one bundle serves 8.6 and later.
 */
const managerGlobals: typeof inlineCss = {
  name: 'manager-globals',
  setup(build) {
    build.onResolve({ filter: /^storybook\// }, ({ path }) => ({ path, namespace: 'manager-global' }));
    build.onLoad({ filter: /./, namespace: 'manager-global' }, ({ path }) => ({
      contents: `module.exports = globalThis.${MANAGER_GLOBALS[path]};`,
    }));
  },
};

// Storybook's manager supplies React and the icons. zod is a devDependency, and so bundled: Node takes several times as
// long to load its many files.
const esm: Options = {
  format: 'esm',
  treeshake: true,
  splitting: true,
  external: ['react', 'react-dom', '@storybook/icons'],
  esbuildPlugins: [inlineCss],
};
const node: Options = { platform: 'node', target: 'node20.19' };
const browser: Options = { platform: 'browser', target: 'es2022' };

export default defineConfig([
  {
    ...esm,
    ...browser,
    entry: named(managerEntries),
    noExternal: ['fastest-levenshtein', /^storybook\//],
    esbuildPlugins: [inlineCss, managerGlobals],
    minify: true,
  },
  { ...esm, ...browser, entry: named(previewEntries), dts: true },
  { ...esm, ...browser, entry: { 'vitest-setup': 'src/adapters/vitest/setup.ts' } },
  {
    ...esm,
    ...node,
    entry: {
      ...named(nodeEntries),
      cli: 'src/adapters/cli/main.ts',
      jest: 'src/adapters/test-runner/jest-config.ts',
      'runner-engine': 'src/adapters/runner/engine-process.ts',
      'jest-reporter': 'src/adapters/test-runner/reporter.ts',
      'test-runner': 'src/adapters/test-runner/hook.ts',
      'private-server': 'src/capture/storybook/private-server.ts',
      'cleanup-process': 'src/project/cleanup-process.ts',
      'survey-worker': 'src/compare/export/survey-worker.ts',
      'write-schemas': 'src/adapters/setup/write-schemas.ts',
    },
    dts: {
      entry: { jest: 'src/adapters/test-runner/jest-config.ts', 'test-runner': 'src/adapters/test-runner/hook.ts' },
    },
  },
  {
    ...node,
    format: 'cjs',
    entry: { 'stop-hook': 'src/adapters/cli/stop-hook.ts' },
    noExternal: [/./],
    shims: true,
    minify: true,
  },
  {
    ...browser,
    format: 'iife',
    entry: { page: 'src/page/entry.ts', report: 'addon/report/main.tsx' },
    outExtension: () => ({ js: '.js' }),
    define: { 'process.env.NODE_ENV': '"production"' },
    esbuildPlugins: [inlineCss],
    minify: true,
  },
]);
