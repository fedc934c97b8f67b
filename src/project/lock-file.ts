import { basename } from 'node:path';
import * as find from 'empathic/find';
import type { PackageManager } from '../model/package-manager';
import type { Project } from './project';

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
