import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { buildInto, hasOwnStorybook } from '../../capture/storybook/own';
import { GateError } from '../../model/errors';
import { hashOfFolder, isBuild, type BaseCommit } from '../../project/base';
import { writable } from '../../project/bounds';
import type { Cache } from '../../project/cache';
import { Cleanup, ProgramFailed } from '../../project/cleanup';
import { findLockFile, installCommand } from '../../project/lock-file';
import { posixPath, realPath, type Project } from '../../project/project';
import { readText } from '../../project/read';
import { baseFailed, type BaseStep } from '../../wording/errors/base';
import { keepSecretsAmong } from '../../wording/secrets';
import { checkOut } from './checkout';
import { buildVariables, environmentFor, localSettings } from './environment';
import { copyPackages, reusablePackages, type Reusable } from './packages';

export interface BuildSettings {
  signal?: AbortSignal;
  onNotice?(text: string): void;
}

interface Recipe extends BaseCommit {
  packages?: Reusable;
  settings: Map<string, string>;
}

/** Builds the base in a temporary folder. In the checkout, a package that the base lacks would be found in the branch. */
async function build(
  project: Project,
  { name, commit, packages, settings }: Recipe,
  output: string,
  cleanup: Cleanup,
  { onNotice }: BuildSettings,
): Promise<void> {
  const step = async (kind: BaseStep, doing: string, work: () => Promise<unknown>): Promise<void> => {
    onNotice?.(`${doing} the base, ${name}`);
    await work().catch((error: unknown) =>
      Promise.reject(
        error instanceof ProgramFailed || error instanceof GateError ? baseFailed(name, kind, error.message) : error,
      ),
    );
  };
  const env = environmentFor(project);
  // A failed build may print them.
  const assignments = [...settings.values()].flatMap((text) => [...text.matchAll(/(\w+)\s*=\s*["']?([^\s"']+)/g)]);
  keepSecretsAmong(assignments.map(([, key = '', value]) => [key, value]));
  const repository = join(realPath(cleanup.scratchIn(tmpdir())), basename(project.repository));
  const base = { ...project, repository, root: join(repository, relative(project.repository, project.root)) };

  await step('check out', 'Checking out', async () => {
    await checkOut(project.repository, commit, repository, cleanup, env);
    if (!existsSync(base.root) || (!project.config.buildScript && !hasOwnStorybook(base)))
      throw new ProgramFailed(
        `It has no ${posixPath(repository, join(base.root, project.config.storybookConfigDir))}. Name a later commit, or a build of it.`,
      );
    for (const [path, text] of settings)
      if (!existsSync(join(repository, path))) writeFileSync(join(repository, path), text, { flag: 'wx' });
  });
  if (packages) await step('install', 'Copying the packages to', () => copyPackages(project, packages, repository));
  else
    await step('install', 'Installing the packages of', () =>
      cleanup.run(installCommand(base), {
        cwd: dirname(findLockFile(base).file ?? join(base.root, 'package.json')),
        env: { npm_config_prefer_offline: 'true', npm_config_audit: 'false', ...env },
      }),
    );
  await step('build', 'Building', () => buildInto(base, output, cleanup, { env }));
}

/** Builds the branch in the base's environment: under Vitest or `storybook dev`, this process's would give another kind of build. */
export async function buildBranch(project: Project): Promise<string> {
  const folder = writable(project, join(project.output, 'storybook'));
  const options = { flags: ['--stats-json'], env: environmentFor(project) };
  await Cleanup.around((cleanup) => buildInto(project, folder, cleanup, options)).catch((error: unknown) =>
    Promise.reject(
      error instanceof ProgramFailed
        ? new GateError('storybook-unreachable', `Storybook did not build. Mend what it reports:\n${error.message}`)
        : error,
    ),
  );
  return folder;
}

/** Holds the hash of the rest of a cached build, from which a disk cleaner may take any file. */
const SEAL = '.design-gate-seal';

const isWhole = (folder: string): boolean =>
  isBuild(folder) && existsSync(join(folder, SEAL)) && readText(join(folder, SEAL)) === hashOfFolder(folder, [SEAL]);

/** The folder of a commit's static build, from the cache if it is there. */
export async function buildOf(project: Project, base: BaseCommit, cache: Cache, given: BuildSettings): Promise<string> {
  const { root, repository, config } = project;
  const recipe = { ...base, packages: reusablePackages(project, base.commit), settings: localSettings(project) };
  const folder = cache.use('build', [
    base.commit,
    posixPath(repository, root),
    config.storybookConfigDir,
    config.buildScript,
    recipe.packages?.hash,
    [...recipe.settings],
    buildVariables(project, base.commit),
    [process.version, process.platform, process.arch],
  ]);
  if (isWhole(folder)) return folder;
  await Cleanup.around(async (cleanup) => {
    // What a disk cleaner has left of it.
    rmSync(folder, { recursive: true, force: true });
    const output = join(cleanup.scratchIn(cache.folder), 'storybook');
    await build(project, recipe, output, cleanup, given);
    writeFileSync(join(output, SEAL), hashOfFolder(output));
    cache.fill(folder, output);
  }, given.signal);
  await cache.trim();
  return folder;
}
