import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { filesIn } from '../git';
import { posixPath, type Project } from '../project';

/** Docs, tests, logs, and the settings of CI, editors and linters. They count only if something else imports them. */
const HARMLESS = [
  /\.(md|mdx|markdown|rst|adoc|txt|log|snap|tsbuildinfo)$/i,
  /(^|\/)(license|licence|notice|authors|codeowners|jenkinsfile)(\.\w+)?$/i,
  /\.(test|spec|cy|e2e)\.[cm]?[jt]sx?$/,
  /(^|\/)(__tests__|__snapshots__|coverage|test-results|playwright-report|swarm-report)\//,
  /(^|\/)\.(github|gitlab|circleci|buildkite|ci|husky|changeset|vscode|idea|claude|cursor|forge|devcontainer)\//,
  /(^|\/)\.(gitignore|gitattributes|gitlab-ci\.yml|travis\.yml|editorconfig|npmignore|dockerignore|DS_Store|mailmap)$/,
  /(^|\/)(\.(prettier|eslint|stylelint|markdownlint|commitlint)[\w.-]*|(prettier|eslint|stylelint|commitlint|jest|playwright|cypress)\.config\.\w+)$/,
  /(^|\/)(renovate\.json5?|azure-pipelines\.yml|bitbucket-pipelines\.yml|biome\.jsonc?)$/,
  // Storybook's own log of its commands, which a build may write.
  /(^|\/)storybook\.lock$/,
];
/** A story can load any file of these by its address alone, and may itself be written in MDX. */
const NEVER_HARMLESS = /(^|\/)(public|static|assets)\/|\.(stories|story)\.\w+$/;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const STYLE_TOOLING = /(^|\/)(tailwind|postcss|vite|webpack|uno|panda)\.config\.\w+$/;

/** The project's own files that can hold source, as paths from its root. */
export function listFiles(project: Project): string[] {
  const { root, repository } = project;
  const tracked = filesIn(repository);
  const paths =
    tracked ??
    globSync(['**', '.storybook/**'], {
      cwd: repository,
      followSymbolicLinks: false,
      ignore: ['**/node_modules/**', '**/dist/**', '**/storybook-static/**'],
    });
  return [
    ...new Set(paths.map((path) => (root === repository ? path : posixPath(root, join(repository, path))))),
  ].filter((path) => !isOutput(project, path));
}

/** A file in another output folder, such as a shard's. */
function isInOtherOutput({ root }: Project, path: string): boolean {
  const folders = [...path.matchAll(/(?<=^|\/)(?=(report|rungs|undo|routes)\/|[^/]+$)/g)].map(({ index }) =>
    path.slice(0, index),
  );
  return (
    /\.(json|jsonl|png|html|js|xml)$|undo\/files\//.test(path) &&
    folders.some((folder) => folder && hasVerdict(join(root, folder)))
  );
}

const hasVerdict = (folder: string): boolean =>
  existsSync(join(folder, 'verdict.json')) && existsSync(join(folder, 'state.json'));

export function isOutput(project: Project, path: string): boolean {
  return (
    isInOtherOutput(project, path) ||
    /(^|\/)(node_modules|\.design-gate|storybook-static)\//.test(path) ||
    path.startsWith(`${posixPath(project.root, project.output)}/`)
  );
}

/** A file that can affect every rung. */
export function isGlobal({ root, configFile, config }: Project, path: string): boolean {
  const configuresStorybook =
    path.startsWith(`${posixPath(root, resolve(root, config.storybookConfigDir))}/`) && !/\.(lock|log|md)$/.test(path);
  return (
    configuresStorybook || LOCK_FILE.test(path) || STYLE_TOOLING.test(path) || path === posixPath(root, configFile)
  );
}

/** Whether a file may affect a rung, by its name alone. A list of those that do could never be complete. */
export function uiMatcher(project: Project): (path: string) => boolean {
  const { rungs, routes } = project.config;
  const globs = [...rungs, ...(routes?.cases ?? [])].flatMap(({ files }) => files ?? []);
  const declared = globs.length ? picomatch(globs, { dot: true }) : () => false;
  const isHarmless = (path: string): boolean => HARMLESS.some((kind) => kind.test(path)) && !NEVER_HARMLESS.test(path);
  return (path) => !path.startsWith('design-ref/') && (!isHarmless(path) || isGlobal(project, path) || declared(path));
}

export function readIfFile(project: Project, path: string): Buffer | undefined {
  const file = join(project.root, path);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
}

/** A file's name as an import may give it: with no extension, query or leading underscore. */
export const stemOf = (path: string): string =>
  posix
    .basename(path.replace(/[?#].*/, ''))
    .replace(/\.\w+$/, '')
    .replace(/^_/, '');
