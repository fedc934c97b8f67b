import picomatch from 'picomatch';
import type { RungIdentity } from '../../model/rung';
import type { Project } from '../project';
import { spreadOf } from './barrels';
import { isGlobal } from './files';
import { EVERY_STORY, normalisePath, storiesLoading, type Importers } from './graph';

type Dependent = Pick<RungIdentity, 'importPath' | 'files'>;

export interface Impact<Item> {
  affected: Set<Item>;
  /** The file that made it take every story, if one did. */
  doubt?: string;
  /** The import that made it take stories that do not use what changed. */
  widened?: string;
}

/** Which of `items` the changed UI files can affect. Where that is not known, they can. */
export function impactOf<Item extends Dependent>(
  project: Project,
  changed: string[],
  items: Item[],
  importers: Importers | undefined,
  earlier: (path: string) => string | undefined,
): Impact<Item> {
  if (!changed.length) return { affected: new Set() };
  const global = changed.find((path) => isGlobal(project, path));
  if (global) return { affected: new Set(items), doubt: `${global} can affect every rung` };

  const storyFiles = new Set(items.flatMap(({ importPath }) => (importPath ? [normalisePath(importPath)] : [])));
  const spreads = importers ? changed.map((path) => spreadOf(project, path, earlier(path), importers)) : [];
  const reach = changed.map((path, at) =>
    importers && spreads[at] ? storiesLoading(path, importers, storyFiles, spreads[at].modules) : EVERY_STORY,
  );
  const unknown = changed.find((_, at) => reach[at] === EVERY_STORY);
  const reached = new Set(reach.flatMap((files) => (files === EVERY_STORY ? [] : [...files])));

  const isAffected = ({ files, importPath }: Item): boolean => {
    const own = importPath && normalisePath(importPath);
    if (own && (reached.has(own) || changed.includes(own))) return true;
    if (files && changed.some((path) => picomatch.isMatch(path, files, { dot: true }))) return true;
    // Declared files stand in for imports only where the imports are not known.
    return own && importers ? !!unknown : !files;
  };
  const why = importers
    ? `${unknown} is shared by all stories, or is not in the module graph`
    : 'there is no module graph (build with --stats-json, and use --dir)';
  return {
    affected: new Set(items.filter(isAffected)),
    doubt: unknown && storyFiles.size ? why : undefined,
    widened: spreads.find(({ widened }) => widened)?.widened,
  };
}
