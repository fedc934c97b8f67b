import { join, posix } from 'node:path';
import { groupBy } from '../../model/group';
import type { Snapshot } from '../../model/run-state';
import { isInside } from '../bounds';
import { digest } from '../names';
import type { Project } from '../project';
import { listFiles, readIfFile, stemOf, uiMatcher } from './files';

const IMPORT = /(?:from|import|require|url)\s*\(?\s*['"]?([^'"\s()]+)/g;
const TEXT_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|html|css|scss|sass|less|styl|mdx)$/i;

/**
 * The UI files, and all that they may import. Imports are matched by file name alone, which holds under any alias and
 * errs towards too many.
 */
export function readUiFiles(
  project: Project,
  alsoImported: string[] = [],
): Map<string, { hash: string; text?: string }> {
  const files = listFiles(project).filter((path) => !path.startsWith('design-ref/'));
  const byStem = groupBy(files, (path) =>
    stemOf(path) === 'index'
      ? [stemOf(posix.dirname(path)), stemOf(posix.dirname(posix.dirname(path))), 'index', '.', '..']
      : [stemOf(path)],
  );

  const contents = new Map<string, { hash: string; text?: string }>();
  const queue = new Set([
    ...files.filter(uiMatcher(project)),
    ...alsoImported.filter((path) => isInside(project.repository, join(project.root, path))),
  ]);
  for (const path of queue) {
    const content = readIfFile(project, path);
    const text = TEXT_FILE.test(path) ? content?.toString() : undefined;
    if (content) contents.set(path, { hash: digest(content), text });
    for (const [, specifier = ''] of text?.matchAll(IMPORT) ?? [])
      if (/^[.~#@/]|\//.test(specifier))
        for (const imported of byStem.get(stemOf(specifier) || specifier) ?? []) queue.add(imported);
  }
  return contents;
}

export function takeSnapshot(project: Project, alsoImported: string[]): Snapshot {
  const takenAt = Date.now();
  return {
    takenAt,
    files: Object.fromEntries([...readUiFiles(project, alsoImported)].map(([path, { hash }]) => [path, hash])),
  };
}
