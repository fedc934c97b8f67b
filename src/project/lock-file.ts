import { basename } from 'node:path';
import * as find from 'empathic/find';
import type { PackageManager } from '../model/package-manager';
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
  const isYarn2 = manager === 'yarn' && readText(file).includes('__metadata:');
  return [manager, 'install', isYarn2 ? '--immutable' : '--frozen-lockfile'];
}

/** The command that runs a script of package.json, or under Yarn a program, with these arguments. */
export function scriptCommand(project: Pick<Project, 'root' | 'repository'>, name: string, args: string[]): string[] {
  const { manager } = findLockFile(project);
  return [manager, 'run', name, ...(manager === 'npm' ? ['--'] : []), ...args];
}
