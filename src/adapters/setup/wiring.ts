import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import type { Project } from '../../project/project';
import { readCache, readText } from '../../project/read';
import { installedVersion } from './versions';

export interface Wiring {
  configDir: string;
  main?: string;
  preview?: string;
  hook?: string;
  jestConfig?: string;
  /** The runners that the project has. */
  runners: { testRunner: boolean; vitest: boolean };
}

const [TEST_RUNNER, VITEST_ADDON] = ['@storybook/test-runner', '@storybook/addon-vitest'];

const packages = z.record(z.string(), z.unknown()).optional();
const manifest = z.object({ dependencies: packages, devDependencies: packages });

const findFile = (folder: string, name: string): string | undefined =>
  globSync(`${name}.{js,mjs,cjs,jsx,ts,mts,cts,tsx,json}`, { cwd: folder })
    .sort()
    .map((file) => join(folder, file))[0];

/** The files through which Storybook and its test-runner load the gate. */
export function findWiring(project: Project): Wiring {
  const { root, config } = project;
  const configDir = resolve(root, config.storybookConfigDir);
  const [main, preview, hook] = ['main', 'preview', 'test-runner'].map((name) => findFile(configDir, name));
  const jestConfig = findFile(configDir, 'test-runner-jest*') ?? findFile(root, 'test-runner-jest*');
  const { dependencies, devDependencies } = readCache(join(root, 'package.json'), manifest) ?? {};
  // In a monorepo, a package that is only installed may be another project's.
  const declared = { ...dependencies, ...devDependencies };
  const has = (name: string): boolean =>
    name in declared || (!('storybook' in declared) && !!installedVersion(project, name));
  const isListed = (name: string): boolean =>
    !!main &&
    readText(main)
      .replace(/^\s*\/\/.*/gm, '')
      .includes(name);
  const runners = {
    testRunner: !!(hook ?? jestConfig) || has(TEST_RUNNER),
    vitest: isListed(VITEST_ADDON) || has(VITEST_ADDON),
  };
  return { configDir, main, preview, hook, jestConfig, runners };
}
