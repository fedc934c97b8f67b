import { isAbsolute, join, posix } from 'node:path';
import * as z from 'zod';
import { posixPath, type Project } from '../project';
import { readCache } from '../read';
import { readIfFile, stemOf } from './files';

/** For each of the project's modules, those that import it. */
export type Importers = Record<string, string[]>;

/** Stands for everything that is loaded for all stories, such as the preview. */
export const EVERY_STORY = '*';

const reason = z.object({ moduleName: z.string().nullish() });
const innerModule = z.object({ name: z.string().nullish(), reasons: z.array(reason).nullish() });
const stats = z.object({ modules: z.array(innerModule.extend({ modules: z.array(innerModule).nullish() })) });

const STYLE_SHEET = /\.(css|scss|sass|less|styl|vue|svelte)$/;
const STYLE_IMPORT = /(?:@import|@use|@forward|url\(|composes:[^;]*from)\s*(?:url\()?['"]?([^'"\s)?#;]+)/g;

export const normalisePath = (path: string): string => posix.normalize(path.replaceAll('\\', '/'));

/** Webpack puts loaders before a name, and a count of merged modules after it; Rollup marks a virtual module with a null. */
function pathOf({ root }: Project, name: string): string {
  const path = (name.replaceAll('\0', 'virtual:').split('!').at(-1) ?? '')
    .replace(/ \+ \d+ modules?$/, '')
    .replace(/\?.*/, '');
  return isAbsolute(path) ? posixPath(root, path) : normalisePath(path);
}

/** Reads the graph that `storybook build --stats-json` writes, with Vite or Webpack. */
export function readGraph(project: Project, build: string): Importers | undefined {
  const modules = readCache(join(build, 'preview-stats.json'), stats)?.modules;
  if (!modules) return undefined;
  const importers = new Map<string, Set<string>>();
  const link = (path: string, importer: string): void => {
    if (path !== importer && !path.includes('node_modules/'))
      importers.set(path, (importers.get(path) ?? new Set<string>()).add(importer));
  };
  for (const module of modules) {
    const path = pathOf(project, module.name ?? '');
    for (const { moduleName } of module.reasons ?? []) if (moduleName) link(path, pathOf(project, moduleName));
    for (const inner of module.modules ?? []) link(pathOf(project, inner.name ?? ''), path);
  }

  // Vite inlines a style sheet's @import and url() without a trace, so any sheet that mentions a file may depend on it.
  const pulledIn = new Set(
    [...importers.keys()]
      .filter((path) => STYLE_SHEET.test(path))
      .flatMap((sheet) => [...(readIfFile(project, sheet)?.toString() ?? '').matchAll(STYLE_IMPORT)])
      .map(([, target = '']) => stemOf(target)),
  );
  for (const path of importers.keys()) if (pulledIn.has(stemOf(path))) link(path, EVERY_STORY);
  return Object.fromEntries([...importers].map(([path, found]) => [path, [...found]]));
}

export const importersOf = (importers: Importers, module: string): string[] =>
  Object.hasOwn(importers, module) ? (importers[module] ?? []) : [];

/** The story files that load `path` by way of `affected` modules, or `EVERY_STORY` if it is loaded some other way or is not in the graph. */
export function storiesLoading(
  path: string,
  importers: Importers,
  storyFiles: Set<string>,
  affected: Set<string>,
): Set<string> | typeof EVERY_STORY {
  const reached = new Set([path]);
  for (const module of reached) {
    const above = importersOf(importers, module);
    const isStory = storyFiles.has(module) || /\.(stories|story)\.\w+$|\.mdx$/.test(module);
    if (!above.length && !isStory) return EVERY_STORY;
    // Storybook's own list of stories imports them all, and is not a way from one story to another.
    for (const importer of above.filter((one) => affected.has(one)))
      if (!isStory || !/virtual:|storybook-stories|lazy |generated-stories/.test(importer)) reached.add(importer);
  }
  return new Set([...reached].filter((module) => storyFiles.has(module)));
}
