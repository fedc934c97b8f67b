import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ProgramFailed, type Cleanup } from '../../project/cleanup';
import { git, gitPaths } from '../../project/git';

/** With these, reading a tree into an index of our own writes nothing to the repository, and leaves nothing out. */
const PLAIN_INDEX = ['core.sparseCheckout', 'index.sparse', 'core.splitIndex', 'core.fsmonitor'].flatMap((key) => [
  '-c',
  `${key}=false`,
]);

const gitPath = (repository: string, name: string): string =>
  resolve(repository, git(repository, 'rev-parse', '--git-path', name)?.trim() ?? name);

/**
 * Puts the files of a commit into `folder`, with those of the submodules that the user has checked out. It is no worktree,
 * which the user's repository would have to record. It is a repository of its own that borrows the objects, so a build
 * can ask git for its commit, and an install script that sets up hooks sets up none of the user's.
 */
export async function checkOut(
  repository: string,
  commit: string,
  folder: string,
  cleanup: Cleanup,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const own = (...steps: string[]): string => join(folder, '.git', ...steps);
  const format = git(repository, 'rev-parse', '--show-object-format')?.trim() ?? 'sha1';
  mkdirSync(folder, { recursive: true });
  await cleanup.run(['git', 'init', '--quiet', '--template=', `--object-format=${format}`], { cwd: folder, env });
  writeFileSync(own('objects', 'info', 'alternates'), `${gitPath(repository, 'objects')}\n`);
  if (existsSync(gitPath(repository, 'shallow'))) copyFileSync(gitPath(repository, 'shallow'), own('shallow'));
  writeFileSync(own('packed-refs'), git(repository, 'show-ref', '--tags') ?? '');
  await cleanup.run(['git', 'update-ref', '--no-deref', 'HEAD', commit], { cwd: folder, env });

  // From the user's repository, whose settings fetch large files and what a partial clone lacks.
  const reading = { cwd: repository, env: { ...env, GIT_INDEX_FILE: own('index') } };
  await cleanup.run(['git', ...PLAIN_INDEX, 'read-tree', commit], reading);
  await cleanup.run(['git', ...PLAIN_INDEX, 'checkout-index', '--all', `--prefix=${folder}/`], reading);

  for (const entry of gitPaths(repository, 'ls-tree', '-r', commit) ?? []) {
    const [, inner, path = ''] = /^\d+ commit (\w+)\t(.*)$/s.exec(entry) ?? [];
    const submodule = join(repository, path);
    if (!inner || !existsSync(join(submodule, '.git'))) continue;
    if (git(submodule, 'cat-file', '-e', inner) === undefined)
      throw new ProgramFailed(
        `The submodule ${path} lacks the commit ${inner}. Run \`git fetch origin ${inner}\` in it.`,
      );
    await checkOut(submodule, inner, join(folder, path), cleanup, env);
  }
}
