import { readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import type { Snapshot } from '../model/verdict';
import { isInside } from '../project/bounds';
import { gitPaths } from '../project/git';
import { digest } from '../project/names';
import { posixPath, type Project } from '../project/project';

const UI_FILE = /\.(tsx|jsx|vue|svelte|astro|html|css|scss|sass|less|styl|svg|woff2?|[ot]tf)$|\.(stories|story)\.\w+$/i;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const STYLE_TOOLING = /(^|\/)(tailwind|postcss|vite|webpack|uno|panda)\.config\.\w+$/;
const NATIVE_FILE = /\.(swift|storyboard|xib|kt)$|\/res\/.+\.xml$/;
const IMPORT = /(?:from|import|require|url)\s*\(?\s*['"]?([^'"\s()]+)/g;
const TEXT_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|html|css|scss|sass|less|styl|mdx)$/i;

/** The project's own files that can hold source, as paths from its root. */
export function listFiles(project: Project): string[] {
  const { root, repository } = project;
  const tracked = gitPaths(repository, 'ls-files', '--cached', '--others', '--exclude-standard');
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

export function isOutput(project: Project, path: string): boolean {
  return (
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

const stemOf = (path: string): string =>
  posix
    .basename(path.replace(/[?#].*/, ''))
    .replace(/\.\w+$/, '')
    .replace(/^_/, '');

/**
 * The UI files, and all that they may import. Imports are matched by file name alone, which holds under any alias and
 * errs towards too many.
 */
export function readUiFiles(project: Project, alsoImported: string[] = []): Map<string, Buffer> {
  const files = listFiles(project).filter((path) => !path.startsWith('design-ref/'));
  const byStem = new Map<string, string[]>();
  for (const path of files) {
    const stems =
      stemOf(path) === 'index'
        ? [stemOf(posix.dirname(path)), stemOf(posix.dirname(posix.dirname(path))), 'index', '.', '..']
        : [stemOf(path)];
    for (const stem of stems) byStem.set(stem, [...(byStem.get(stem) ?? []), path]);
  }

  const contents = new Map<string, Buffer>();
  const queue = new Set([
    ...files.filter(uiMatcher(project)),
    ...alsoImported.filter((path) => isInside(project.repository, join(project.root, path))),
  ]);
  for (const path of queue) {
    const content = readIfFile(project, path);
    if (content) contents.set(path, content);
    if (!content || !TEXT_FILE.test(path)) continue;
    for (const [, specifier = ''] of content.toString().matchAll(IMPORT))
      if (/^[.~#@/]|\//.test(specifier))
        for (const imported of byStem.get(stemOf(specifier) || specifier) ?? []) queue.add(imported);
  }
  return contents;
}

export function takeSnapshot(project: Project, alsoImported: string[]): Snapshot {
  const takenAt = Date.now();
  return {
    takenAt,
    files: Object.fromEntries(
      [...readUiFiles(project, alsoImported)].map(([path, content]) => [path, digest(content)]),
    ),
  };
}
