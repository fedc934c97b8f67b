import { constants, existsSync, readdirSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { dirname, join, posix, relative, resolve } from 'node:path';
import * as find from 'empathic/find';
import * as z from 'zod';
import { isInside } from '../../project/bounds';
import { filesChangedIn, gitPaths } from '../../project/git';
import { findLockFile } from '../../project/lock-file';
import { digest } from '../../project/names';
import { realPath, type Project } from '../../project/project';
import { readCache, readText } from '../../project/read';

/** What decides the content of node_modules. */
const INSTALL_INPUT =
  /(^|\/)(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|\.(npmrc|yarnrc|yarnrc\.yml|pnpmfile\.[cm]js))$|\.(patch|tgz)$/;
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
/** A lock file's words for a folder of the project that is copied into node_modules, and not linked. */
const COPIED_FOLDER = /file:(?![^\s"']*\.tgz)/;
/** Where each package manager records what it has installed. */
const INSTALL_RECORDS = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-state.yml', '.yarn-integrity'];
const BUILD_CACHES = ['.cache', '.vite', '.vite-temp'];

const manifest = z.object({ scripts: z.record(z.string(), z.unknown()).optional() });

/** The packages of the user's checkout, where they are sure to be what the base would install. */
export interface Reusable {
  /** The folders that have a node_modules, from the repository. */
  owners: string[];
  /** Changes with what is installed, which need not be what the lock file says. */
  hash: string;
}

const hasPackages = (folder: string): boolean =>
  existsSync(folder) &&
  readdirSync(folder).some(
    (name) => !name.startsWith('.') || INSTALL_RECORDS.some((record) => record.split('/')[0] === name),
  );

export function reusablePackages(project: Project, commit: string): Reusable | undefined {
  const { repository } = project;
  // Under Plug'n'Play the packages are in no node_modules, whatever a tool has left there.
  if (find.up('.pnp.cjs', { cwd: project.root, last: repository })) return undefined;
  if (filesChangedIn(repository, commit)?.some((path) => INSTALL_INPUT.test(path)) ?? true) return undefined;
  const manifests = gitPaths(repository, 'ls-files', '--', ':(glob)**/package.json') ?? [];
  // Such a script may have built the branch's sources into the packages, or into files that git ignores.
  const hasScript = manifests.some((path) =>
    INSTALL_SCRIPTS.some((name) => readCache(join(repository, path), manifest)?.scripts?.[name]),
  );
  const { file } = findLockFile(project);
  if (hasScript || (file && COPIED_FOLDER.test(readText(file)))) return undefined;
  const owners = [...new Set(['.', ...manifests.map((path) => posix.dirname(path))])].filter((owner) =>
    hasPackages(join(repository, owner, 'node_modules')),
  );
  if (!owners.length && (file || !packagesAbove(project))) return undefined;
  const records = owners
    .flatMap((owner) => INSTALL_RECORDS.map((name) => join(repository, owner, 'node_modules', name)))
    .filter((record) => existsSync(record));
  return { owners, hash: digest(Buffer.concat(records.map((record) => readFileSync(record)))) };
}

const packagesAbove = ({ repository }: Project): string | undefined =>
  find.up('node_modules', { cwd: dirname(repository) });

async function copyTree(from: string, to: string, retarget: (target: string) => string): Promise<void> {
  await mkdir(to, { recursive: true });
  const entries = (await readdir(from, { withFileTypes: true })).filter(({ name }) => !BUILD_CACHES.includes(name));
  await Promise.all(
    entries.map(async (entry) => {
      const [source, copy] = [join(from, entry.name), join(to, entry.name)];
      if (entry.isDirectory()) await copyTree(source, copy, retarget);
      else if (entry.isSymbolicLink()) await symlink(retarget(resolve(from, await readlink(source))), copy, 'junction');
      else if (entry.isFile()) await copyFile(source, copy, constants.COPYFILE_FICLONE);
    }),
  );
}

/**
 * Copies the packages to the base, with each link into the checkout turned to the same place there. Links to the packages
 * would not do: through them a package would import the branch's sources, and a build would write to the checkout.
 */
export async function copyPackages(project: Project, { owners }: Reusable, base: string): Promise<void> {
  const { repository } = project;
  const moves = owners.map((owner) => ({
    from: realPath(join(repository, owner, 'node_modules')),
    to: join(base, owner, 'node_modules'),
  }));
  const retarget = (target: string): string => {
    const move = [...moves, { from: repository, to: base }].find(({ from }) => isInside(from, target));
    return move ? join(move.to, relative(move.from, target)) : target;
  };
  for (const { from, to } of moves) await copyTree(from, to, retarget);
  const above = packagesAbove(project);
  if (above) await symlink(above, join(dirname(base), 'node_modules'), 'junction');
}
