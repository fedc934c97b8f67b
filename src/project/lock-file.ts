import { basename } from 'node:path';
import * as find from 'empathic/find';
import { RUNNERS, type PackageManager } from '../model/package-manager';
import type { Project } from './project';
import { readText } from './read';

const MANAGERS: Record<string, PackageManager> = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

/** The nearest lock file, and the package manager that wrote it. */
export function findLockFile({ root, repository }: Pick<Project, 'root' | 'repository'>): {
  file?: string;
  manager: PackageManager;
} {
  const file = find.any(Object.keys(MANAGERS), { cwd: root, last: repository });
  return { file, manager: MANAGERS[basename(file ?? '')] ?? 'npm' };
}

/** The command that installs just what the lock file says. */
export function installCommand(project: Pick<Project, 'root' | 'repository'>): string[] {
  const { file, manager } = findLockFile(project);
  if (!file) return ['npm', 'install'];
  if (manager === 'npm') return ['npm', 'ci'];
  return [manager, 'install', isYarn2(project) ? '--immutable' : '--frozen-lockfile'];
}

function isYarn2(project: Pick<Project, 'root' | 'repository'>): boolean {
  const { file, manager } = findLockFile(project);
  return manager === 'yarn' && !!file && readText(file).includes('__metadata:');
}

/** The command that runs an installed program. The `run` of Yarn and Bun prefers a script, and `storybook` is one. */
export function programCommand(project: Pick<Project, 'root' | 'repository'>, name: string, args: string[]): string[] {
  const runners: Record<PackageManager, string> = {
    ...RUNNERS,
    yarn: isYarn2(project) ? 'yarn run --binaries-only' : 'yarn exec --',
    bun: 'bun x --no-install',
  };
  return [...runners[findLockFile(project).manager].split(' '), name, ...args];
}

/** The command that runs the config's build script, or else the program of that name, with these arguments. */
export function scriptCommand(project: Project, name: string, args: string[]): string[] {
  if (name !== project.config.buildScript) return programCommand(project, name, args);
  const { manager } = findLockFile(project);
  return [manager, 'run', name, ...(manager === 'npm' ? ['--'] : []), ...args];
}
