import { findBrowser } from '../browser/find';
import { GateError, problemOf, reasonOf } from '../model/errors';
import { headCommit } from '../project/git';
import { packageFile } from '../project/package-files';
import { openProject, type Project } from '../project/project';
import { previousVerdict, writeVerdict } from '../record/verdict-file';
import { printable } from '../report/escape';
import type { Reporter } from '../report/names';

export interface DesignGateOptions {
  /** Another config file than the one found from the working folder. */
  config?: string;
  /** Reports to write after the run. */
  reporters?: Reporter[];
  /** A rung with no reference fails. */
  requireReference?: boolean;
}

interface PlaywrightOptions {
  launchOptions?: { executablePath?: string; channel?: string };
  connectOptions?: unknown;
  browsers?: unknown[];
}

interface JestConfig {
  reporters?: unknown[];
  testEnvironmentOptions?: Record<string, unknown>;
}

/** Jest would show a stack for an error thrown from its config. */
function stop(error: unknown, project: Project | undefined): never {
  if (!(error instanceof GateError)) throw error;
  if (project)
    writeVerdict(project, {
      head: headCommit(project.root),
      rungs: previousVerdict(project)?.rungs ?? [],
      errors: [problemOf(error)],
    });
  console.error(`design-gate: ${printable(reasonOf(problemOf(error)))}`);
  process.exit(2);
}

/** Adds the gate to the test-runner's Jest config: the reporter that runs the engine, and a browser for the runner itself. */
export function withDesignGate<Config extends JestConfig>(config: Config, options: DesignGateOptions = {}): Config {
  let project: Project | undefined;
  try {
    project = openProject({ config: options.config });
    const playwright = (config.testEnvironmentOptions?.['jest-playwright'] ?? {}) as PlaywrightOptions;
    const { launchOptions, connectOptions, browsers = [] } = playwright;
    const hasBrowser =
      launchOptions?.executablePath ??
      launchOptions?.channel ??
      connectOptions ??
      browsers.some((browser) => browser !== 'chromium');
    const executablePath = findBrowser(project);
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
  } catch (error) {
    return stop(error, project);
  }
}
