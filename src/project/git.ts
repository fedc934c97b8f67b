import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';

/** Git's output, or undefined where there is no git, no repository or no such commit. */
export function gitBytes(cwd: string, ...args: string[]): Buffer | undefined {
  try {
    return execFileSync('git', args, {
      cwd,
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 2 ** 28,
    });
  } catch {
    return undefined;
  }
}

export const git = (cwd: string, ...args: string[]): string | undefined => gitBytes(cwd, ...args)?.toString();

export const gitPaths = (cwd: string, command: string, ...args: string[]): string[] | undefined =>
  git(cwd, command, '-z', ...args)
    ?.split('\0')
    .filter(Boolean);

/** The files of a checkout that git tracks or would, those of its submodules included. */
export function filesIn(checkout: string): string[] | undefined {
  const listed = gitPaths(checkout, 'ls-files', '--cached', '--others', '--exclude-standard');
  const hasSubmodules = existsSync(join(checkout, '.gitmodules'));
  return listed?.flatMap((path) =>
    (hasSubmodules || path.endsWith('/')) && isCheckout(join(checkout, path))
      ? (filesIn(join(checkout, path)) ?? []).map((inner) => posix.join(path, inner))
      : [path],
  );
}

const isCheckout = (folder: string): boolean => existsSync(join(folder, '.git'));

/** The files that differ from a commit, committed or not, also inside submodules. */
export function filesChangedIn(checkout: string, commit: string): string[] | undefined {
  // Without rename detection, a moved file is listed under both of its names.
  const edited = gitPaths(checkout, 'diff', '--name-only', '--no-renames', '--ignore-submodules=none', commit, '--');
  const added = gitPaths(checkout, 'ls-files', '--others', '--exclude-standard') ?? [];
  return edited?.concat(added).flatMap((path) => {
    const inner = join(checkout, path);
    if (!isCheckout(inner)) return [path];
    const base = git(checkout, 'rev-parse', '--verify', '--quiet', `${commit}:${path}`)?.trim();
    return ((base ? filesChangedIn(inner, base) : undefined) ?? filesIn(inner) ?? []).map((file) =>
      posix.join(path, file),
    );
  });
}

export const headCommit = (cwd: string): string | null =>
  git(cwd, 'rev-parse', '--verify', '--quiet', 'HEAD')?.trim() ?? null;

export const isDirty = (cwd: string): boolean => !!git(cwd, 'status', '--porcelain');

export const currentUser = (cwd: string): string =>
  git(cwd, 'config', 'user.name')?.trim() || process.env.USER || process.env.USERNAME || 'unknown';
