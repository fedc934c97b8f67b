import { readFileSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import { isInside } from '../../project/bounds';
import { git, gitPaths } from '../../project/git';
import { posixPath, type Project } from '../../project/project';

/** Set by a git hook, a package manager or a test runner. They would lead a program back to the checkout, or into test mode. */
const OF_THE_CALLER =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)|NODE_(ENV|PATH)|INIT_CWD|PROJECT_CWD|PWD|BERRY_BIN_FOLDER|PNPM_SCRIPT_SRC_DIR|TEST|VITEST.*|JEST_.*|npm_(package_.*|lifecycle_.*|config_local_prefix))$/;
/** Bundlers put these into a build unasked. */
const BUNDLED = /^(STORYBOOK_|VITE_|NEXT_PUBLIC_|REACT_APP_|PUBLIC_)/;

/** The environment of the programs that build a base. */
export function environmentFor({ repository }: Project): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).flatMap(([name, value = '']): [string, string][] => {
    if (OF_THE_CALLER.test(name)) return [];
    if (name === 'NODE_OPTIONS') return [[name, value.replace(/--\S+[ =]("[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)/g, '')]];
    if (name.toUpperCase() !== 'PATH') return [[name, value]];
    const folders = value.split(delimiter).filter((one) => !one.includes('node_modules') || !isInside(repository, one));
    return [[name, folders.join(delimiter)]];
  });
  return { ...Object.fromEntries(kept), STORYBOOK_DISABLE_TELEMETRY: '1' };
}

/** The variables that a build of `commit` is likely to read: those that are bundled, and those that its settings name. */
export function buildVariables(project: Project, commit: string): [string, string | undefined][] {
  const settings = [project.config.storybookConfigDir, ':(glob)*.config.*', 'package.json', ':(glob)scripts/**'];
  const named = git(
    project.root,
    'grep',
    '-hoE',
    '(process\\.env\\.|\\$\\{?)[A-Z][A-Z0-9_]+',
    commit,
    '--',
    ...settings,
  );
  const names = new Set(named?.match(/[A-Z][A-Z\d_]+/g));
  return Object.entries(environmentFor(project))
    .filter(([name]) => BUNDLED.test(name) || names.has(name))
    .sort();
}

/** The settings of this machine that git does not hold, such as .env.local, by their paths from the repository. */
export function localSettings({ root, repository }: Project): Map<string, string> {
  const patterns = ['.', posixPath(repository, root)].flatMap((folder) =>
    ['.env', '.env.*', '.npmrc'].map((name) => `:(glob)${posix.join(folder, name)}`),
  );
  const paths = gitPaths(
    repository,
    'ls-files',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
    '--',
    ...patterns,
  );
  return new Map(
    paths?.filter((path) => !path.endsWith('/')).map((path) => [path, readFileSync(join(repository, path), 'utf8')]),
  );
}
