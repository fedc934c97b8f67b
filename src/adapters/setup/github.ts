import { join } from 'node:path';
import * as find from 'empathic/find';
import { packageFile } from '../../project/package-files';
import { posixPath, type Project } from '../../project/project';
import { readText } from '../../project/read';
import { createIfAbsent, type Step } from './step';

const WORKFLOWS = ['design-gate.yml', 'design-gate-sign-off.yml'];

/** By lock file: the step that installs the packages, and the one that does so with no scripts. */
const INSTALLS: Record<string, [string, string]> = {
  'pnpm-lock.yaml': ['corepack enable && pnpm install --frozen-lockfile', '--ignore-scripts'],
  'yarn.lock': ['corepack enable && yarn install', ''],
  'package-lock.json': ['npm ci', '--ignore-scripts'],
};

/** Writes the workflows at the top of the repository, for a project that may lie in a folder of it. */
export function wireGitHub({ root, repository }: Project): Step[] {
  const lock = Object.keys(INSTALLS)
    .map((name) => ({ name, file: find.up(name, { cwd: root, last: repository }) }))
    .find(({ file }) => file);
  const [install = 'npm install', withoutScripts = '--ignore-scripts'] = INSTALLS[lock?.name ?? ''] ?? [];
  const folder = posixPath(repository, root) || '.';
  const values: Record<string, string> = {
    FOLDER: folder,
    INSTALL: install,
    LOCK_FOLDER: (lock?.file && posixPath(repository, join(lock.file, '..'))) || (lock ? '.' : folder),
    WITHOUT_SCRIPTS: withoutScripts,
  };
  return WORKFLOWS.map((name) =>
    createIfAbsent(
      join(repository, '.github', 'workflows', name),
      readText(packageFile('templates', name)).replace(/__([A-Z_]+?)__/g, (_, key: string) => values[key] ?? ''),
    ),
  );
}
