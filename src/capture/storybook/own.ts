import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { writable } from '../../project/bounds';
import { packageFile } from '../../project/package-files';
import type { Project } from '../../project/project';
import { readRecord } from '../../project/read';
import { PRIVATE_VARIABLE } from '../../project/running-storybook';

const START_TIMEOUT = 180_000;
const QUIET = { all: true, reject: false, stdin: 'ignore', ipc: true } as const;

export const hasOwnStorybook = ({ root, config }: Project): boolean =>
  existsSync(resolve(root, config.storybookConfigDir));

function storybookProgram(project: Project): string {
  const missing = (what: string, cause?: unknown): GateError =>
    new GateError(
      'storybook-unreachable',
      `${project.root} has ${what}. Name a running Storybook with --url, or a build with --dir.`,
      { cause },
    );
  if (!hasOwnStorybook(project)) throw missing(`no ${project.config.storybookConfigDir} folder`);
  try {
    const manifest = createRequire(join(project.root, 'package.json')).resolve('storybook/package.json');
    const { bin } = readRecord(
      manifest,
      z.object({ bin: z.union([z.string(), z.object({ storybook: z.string() })]) }),
      'bad-file',
    ) ?? { bin: '' };
    return join(dirname(manifest), typeof bin === 'string' ? bin : bin.storybook);
  } catch (cause) {
    throw missing('no storybook package installed', cause);
  }
}

const failedToStart = (output: unknown): GateError =>
  new GateError(
    'storybook-unreachable',
    `Storybook did not start. Mend what it reports:\n${String(output ?? '')
      .trim()
      .split('\n')
      .slice(-15)
      .join('\n')}`,
  );

const commandLine = (project: Project, ...args: string[]): string[] => [
  packageFile('dist', 'exit-with-parent.js'),
  storybookProgram(project),
  ...args,
  '--quiet',
  '--disable-telemetry',
  '--config-dir',
  project.config.storybookConfigDir,
];

export interface DevStorybook {
  address: string;
  close(): Promise<void>;
}

/** Starts the project's own Storybook, and resolves when it answers. */
export async function startOwn(project: Project): Promise<DevStorybook> {
  const [{ execa }, { default: getPort }] = await Promise.all([import('execa'), import('get-port')]);
  const port = String(await getPort({ host: '127.0.0.1' }));
  const server = execa(
    process.execPath,
    commandLine(project, 'dev', '--ci', '--no-version-updates', '--host', '127.0.0.1', '--port', port),
    { ...QUIET, cwd: project.root, env: { [PRIVATE_VARIABLE]: '1' } },
  );
  let ended = false;
  void server.then(() => (ended = true));
  const close = async (): Promise<void> => {
    server.kill();
    await server;
  };

  const address = `http://127.0.0.1:${port}/`;
  const answers = (): Promise<boolean> =>
    fetch(`${address}iframe.html`, { signal: AbortSignal.timeout(START_TIMEOUT) }).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const deadline = Date.now() + START_TIMEOUT; !ended && Date.now() < deadline; await pause(200))
    if (await answers()) return { address, close };
  await close();
  throw failedToStart((await server).all);
}

/** Builds the project's Storybook with its module graph, and returns the folder. */
export async function buildOwn(project: Project): Promise<string> {
  const { execa } = await import('execa');
  const folder = writable(project, join(project.output, 'storybook'));
  const { failed, all } = await execa(
    process.execPath,
    commandLine(project, 'build', '--stats-json', '--output-dir', folder),
    { ...QUIET, cwd: project.root },
  );
  if (failed) throw failedToStart(all);
  return folder;
}
