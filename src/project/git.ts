import { execFileSync } from 'node:child_process';

/** Git's output, or undefined where there is no git, no repository or no such commit. */
export function git(cwd: string, ...args: string[]): string | undefined {
  try {
    return execFileSync('git', args, {
      cwd,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 2 ** 28,
    });
  } catch {
    return undefined;
  }
}

export const gitPaths = (cwd: string, command: string, ...args: string[]): string[] | undefined =>
  git(cwd, command, '-z', ...args)
    ?.split('\0')
    .filter(Boolean);

export const headCommit = (cwd: string): string | null =>
  git(cwd, 'rev-parse', '--verify', '--quiet', 'HEAD')?.trim() ?? null;

export const isDirty = (cwd: string): boolean => !!git(cwd, 'status', '--porcelain');

export const currentUser = (cwd: string): string =>
  git(cwd, 'config', 'user.name')?.trim() || process.env.USER || process.env.USERNAME || 'unknown';
