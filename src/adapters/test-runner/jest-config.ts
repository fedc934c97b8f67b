import { findBrowser } from '../../capture/browser/find';
import { voidVerdict } from '../../engine/void-verdict';
import { GateError } from '../../model/errors';
import { packageFile } from '../../project/package-files';
import { openProject } from '../../project/project';
import { problemOf } from '../../wording/errors/run';
import { printable } from '../../wording/escape';
import { reasonOf } from '../../wording/reasons';
import type { DesignGateOptions } from '../runner/protocol';

export type { DesignGateOptions };

interface PlaywrightOptions {
  launchOptions?: { executablePath?: string; channel?: string };
  connectOptions?: unknown;
  browsers?: unknown[];
}

interface JestConfig {
  reporters?: unknown[];
  testEnvironmentOptions?: Record<string, unknown>;
}

function browserOrExit({ config }: DesignGateOptions): string {
  try {
    return findBrowser(openProject({ config }));
  } catch (error) {
    voidVerdict({ config }, error);
    if (!(error instanceof GateError)) throw error;
    // Jest would show a stack for an error thrown from its config.
    console.error(`design-gate: ${printable(reasonOf(problemOf(error)))}`);
    process.exit(2);
  }
}

/** Adds the gate to the test-runner's Jest config: the reporter that starts the engine, and a browser for the runner itself. */
export function withDesignGate<Config extends JestConfig>(config: Config, options: DesignGateOptions = {}): Config {
  const executablePath = browserOrExit(options);
  const playwright = (config.testEnvironmentOptions?.['jest-playwright'] ?? {}) as PlaywrightOptions;
  const { launchOptions, connectOptions, browsers = [] } = playwright;
  const hasBrowser =
    launchOptions?.executablePath ??
    launchOptions?.channel ??
    connectOptions ??
    browsers.some((browser) => browser !== 'chromium');
  return {
    ...config,
    reporters: [...(config.reporters ?? ['default']), [packageFile('dist', 'jest-reporter.js'), options]],
    testEnvironmentOptions: {
      ...config.testEnvironmentOptions,
      'jest-playwright': hasBrowser
        ? playwright
        : { ...playwright, launchOptions: { ...launchOptions, executablePath } },
    },
  };
}
