import type { Plugin } from 'vitest/config';
import { packageFile } from '../../project/package-files';
import type { Project } from '../../project/project';
import { atLeast } from '../setup/versions';
import { COMMAND } from './command';
import { GateReporter } from './reporter';

/** One for each config file, which several Vitest projects may share. */
const reporters = new Map<string, GateReporter>();

/** Makes the story tests of a project that asks for it go through the gate. */
export function vitestPlugin({ configFile, config }: Project): Plugin {
  const options = typeof config.vitest === 'object' ? config.vitest : {};
  const reporter = reporters.get(configFile) ?? new GateReporter({ ...options, config: configFile });
  reporters.set(configFile, reporter);
  const setupFile = packageFile('dist', 'vitest-setup.js');
  return {
    name: 'design-gate',
    config: () => ({
      // A linked or hoisted package can lie outside the folders that Vite serves.
      server: { fs: { allow: [setupFile] } },
      test: {
        setupFiles: [setupFile],
        browser: { commands: { [COMMAND]: reporter.command } },
      },
    }),
    configureVitest({ vitest }) {
      if (!atLeast(vitest.version, '4'))
        throw new Error(
          `design-gate needs Vitest 4 or later, and this is ${vitest.version}. Upgrade it, or remove "vitest" from ${configFile}.`,
        );
      if (!vitest.config.reporters.includes(reporter)) vitest.config.reporters.push(reporter);
    },
  };
}
