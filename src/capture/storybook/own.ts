import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as find from 'empathic/find';
import * as z from 'zod';
import { GateError } from '../../model/errors';
import { isBuild } from '../../project/base';
import { writable } from '../../project/bounds';
import { Cleanup, lastLines, ProgramFailed } from '../../project/cleanup';
import { scriptCommand } from '../../project/lock-file';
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
  new GateError('storybook-unreachable', `Storybook did not start. Mend what it reports:\n${lastLines(output)}`);

const usualFlags = ({ config }: Project): string[] => [
  '--quiet',
  '--disable-telemetry',
  '--config-dir',
  config.storybookConfigDir,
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
    [
      packageFile('dist', 'private-server.js'),
      storybookProgram(project),
      ...['dev', '--ci', '--no-version-updates', '--host', '127.0.0.1', '--port', port],
      ...usualFlags(project),
    ],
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

function buildCommand(project: Project, flags: string[]): string[] {
  const { buildScript } = project.config;
  if (buildScript) return scriptCommand(project, buildScript, flags);
  const args = ['build', ...flags, ...usualFlags(project)];
  // Under Plug'n'Play only Yarn can find a package.
  return find.up('.pnp.cjs', { cwd: project.root, last: project.repository })
    ? scriptCommand(project, 'storybook', args)
    : [process.execPath, storybookProgram(project), ...args];
}

/** Builds a project's Storybook into `folder`, or throws `ProgramFailed`. */
export async function buildInto(
  project: Project,
  folder: string,
  cleanup: Cleanup,
  { flags = [], env }: { flags?: string[]; env?: NodeJS.ProcessEnv },
): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  await cleanup.run(buildCommand(project, [...flags, '--output-dir', folder]), { cwd: project.root, env });
  if (!isBuild(folder))
    throw new ProgramFailed(
      `"${project.config.buildScript ?? 'storybook build'}" left no Storybook in the --output-dir that it was given. A build script must end with \`storybook build\`.`,
    );
}

/** Builds the project's Storybook with its module graph, and returns the folder. */
export async function buildOwn(project: Project): Promise<string> {
  const folder = writable(project, join(project.output, 'storybook'));
  await Cleanup.around((cleanup) => buildInto(project, folder, cleanup, { flags: ['--stats-json'] })).catch(
    (error: unknown) => Promise.reject(error instanceof ProgramFailed ? failedToStart(error.message) : error),
  );
  return folder;
}
