import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { filesIn } from '../git';
import { posixPath, type Project } from '../project';

const UI_FILE = /\.(tsx|jsx|vue|svelte|astro|html|css|scss|sass|less|styl|svg|woff2?|[ot]tf)$|\.(stories|story)\.\w+$/i;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const STYLE_TOOLING = /(^|\/)(tailwind|postcss|vite|webpack|uno|panda)\.config\.\w+$/;
const NATIVE_FILE = /\.(swift|storyboard|xib|kt)$|\/res\/.+\.xml$/;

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

/** The HTML report in another output folder, such as a shard's. */
function isReport({ root }: Project, path: string): boolean {
  const output = /^(|.*\/)report\/(index\.html|report\.js)$/.exec(path)?.[1];
  return output !== undefined && existsSync(join(root, output, 'verdict.json'));
}

export function isOutput(project: Project, path: string): boolean {
  return (
    isReport(project, path) ||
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

/** Whether a file is UI by its name alone. */
export function uiMatcher(project: Project): (path: string) => boolean {
  const { rungs, routes } = project.config;
  const globs = [...rungs, ...(routes?.cases ?? [])].flatMap(({ files }) => files ?? []);
  const declared = globs.length ? picomatch(globs, { dot: true }) : () => false;
  const hasNative = rungs.some(({ ios, android }) => ios ?? android);
  return (path) =>
    !path.startsWith('design-ref/') &&
    (UI_FILE.test(path) || isGlobal(project, path) || declared(path) || (hasNative && NATIVE_FILE.test(path)));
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
