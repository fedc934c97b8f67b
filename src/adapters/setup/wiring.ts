import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Project } from '../../project/project';

export interface Wiring {
  configDir: string;
  main?: string;
  preview?: string;
  hook?: string;
  jestConfig?: string;
}

const findFile = (folder: string, name: string): string | undefined =>
  globSync(`${name}.{js,mjs,cjs,jsx,ts,mts,cts,tsx,json}`, { cwd: folder })
    .sort()
    .map((file) => join(folder, file))[0];

/** The files through which Storybook and its test-runner load the gate. */
export function findWiring({ root, config }: Project): Wiring {
  const configDir = resolve(root, config.storybookConfigDir);
  return {
    configDir,
    main: findFile(configDir, 'main'),
    preview: findFile(configDir, 'preview'),
    hook: findFile(configDir, 'test-runner'),
    jestConfig: findFile(configDir, 'test-runner-jest*') ?? findFile(root, 'test-runner-jest*'),
  };
}
