import { existsSync } from 'node:fs';
import { findBrowser } from '../../capture/browser/find';
import { BrowserHost } from '../../capture/browser/launch';
import { diffRatio } from '../../compare/ratio';
import { filled } from '../../image/pixels';
import { CodeConnect } from '../../plan/code-connect/code-connect';
import { posixPath, type Project } from '../../project/project';
import { readText } from '../../project/read';
import { problemOf } from '../../wording/errors/run';
import { describeConnections, describeRemark } from '../../wording/links';
import { outdatedWorkflows } from './github';
import { PACKAGE } from './step';
import { atLeast, installedVersion, PANEL_NEEDS, RUNNERS_NEED } from './versions';
import { findWiring } from './wiring';

/** `warn` concerns a way in that the project may not use. */
export interface Check {
  name: string;
  state: 'ok' | 'warn' | 'fail';
  text: string;
}

async function attempt(name: string, work: () => Promise<string>): Promise<Check> {
  return work().then(
    (text) => ({ name, state: 'ok', text }),
    (error: unknown) => ({ name, state: 'fail', text: problemOf(error).text }),
  );
}

async function tryBrowser(project: Project): Promise<string> {
  const browsers = new BrowserHost(project);
  try {
    return `${(await browsers.any()).version} at ${findBrowser(project)}`;
  } finally {
    await browsers.close();
  }
}

async function tryDiffer(): Promise<string> {
  const size = { width: 8, height: 8 };
  if ((await diffRatio(filled(size, [0, 0, 0]), filled(size, [255, 255, 255]))) !== 1)
    throw new Error('odiff finds no difference between black and white');
  return 'odiff and sharp work';
}

function versionChecks(project: Project): Check[] {
  const [storybook, runner] = [
    installedVersion(project, 'storybook'),
    installedVersion(project, '@storybook/test-runner'),
  ];
  const check = (name: string, fine: string, problem: string | false | undefined): Check =>
    problem ? { name, state: 'warn', text: problem } : { name, state: 'ok', text: fine };
  const oldGuard =
    storybook && runner && !atLeast(storybook, '10.6.4') && atLeast(installedVersion(project, 'jest') ?? '0', '30.5');
  return [
    check(
      'Storybook',
      `${storybook}`,
      !storybook
        ? 'not installed: only --url, --dir, routes and native screens work.'
        : !atLeast(storybook, PANEL_NEEDS) &&
            `${storybook}: the panel needs ${PANEL_NEEDS}, and the test runners ${RUNNERS_NEED}. \`design-gate run --dir\` works.`,
    ),
    ...(runner
      ? [
          check(
            'test-runner',
            `${runner}${storybook && atLeast(storybook, '11') ? '; on Storybook 11, pass --index-json' : ''}`,
            !!oldGuard && 'hooks fail with this Storybook and Jest 30.5. Upgrade Storybook to 10.6.4 or later.',
          ),
        ]
      : []),
  ];
}

function wiringChecks(project: Project): Check[] {
  const { main, hook, jestConfig, configDir, runners: found } = findWiring(project);
  const version = installedVersion(project, 'storybook') ?? RUNNERS_NEED;
  const runners: Partial<typeof found> = atLeast(version, RUNNERS_NEED) ? found : {};
  const wired = (name: string, file: string | undefined, mark: string): Check =>
    file && readText(file).includes(mark)
      ? { name, state: 'ok', text: posixPath(project.root, file) }
      : { name, state: 'warn', text: 'not set up. Run `design-gate init`.' };
  // The versions' check says what works with an older Storybook, which `init` does not wire.
  return existsSync(configDir) && atLeast(version, PANEL_NEEDS)
    ? [
        wired('addon', main, PACKAGE),
        ...(runners.testRunner
          ? [wired('hook', hook, 'withDesignGate'), wired('Jest config', jestConfig, 'withDesignGate')]
          : []),
        ...(runners.vitest
          ? [
              project.config.vitest === false
                ? ({ name: 'Vitest', state: 'ok', text: 'turned off' } as const)
                : wired('Vitest', project.configFile, '"vitest"'),
            ]
          : []),
      ]
    : [];
}

function connectChecks(project: Project, listsLinks: boolean): Check[] {
  const summary = new CodeConnect(project).summarise();
  const [name, text] = ['Code Connect', describeConnections(summary)];
  const remarks = listsLinks ? [...summary.problems, ...summary.unjoined] : [];
  if (!text) return [];
  return [
    { name, state: summary.problems.length ? 'warn' : 'ok', text },
    ...remarks.map((remark): Check => ({ name, state: 'warn', text: describeRemark(remark) })),
  ];
}

export async function diagnose(project: Project, listsLinks = false): Promise<Check[]> {
  const node = process.versions.node;
  return [
    { name: 'config', state: 'ok', text: project.configFile },
    atLeast(node, '20.19')
      ? { name: 'Node', state: 'ok', text: node }
      : { name: 'Node', state: 'fail', text: `${node} is too old. Install 20.19 or later.` },
    await attempt('browser', () => tryBrowser(project)),
    await attempt('differ', tryDiffer),
    ...versionChecks(project),
    ...wiringChecks(project),
    ...connectChecks(project, listsLinks),
    ...outdatedWorkflows(project).map((file): Check => ({
      name: 'workflow',
      state: 'warn',
      text: `${posixPath(project.repository, file)} is out of date, and can leave a pull request blocked. Run \`design-gate init --ci github\`.`,
    })),
  ];
}
