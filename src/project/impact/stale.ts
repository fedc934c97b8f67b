import { existsSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { OwnResult, RunState, Snapshot, StoredRun } from '../../model/run-state';
import type { Rung } from '../../model/rung';
import type { Verdict } from '../../model/verdict';
import { isInside } from '../bounds';
import { digest } from '../names';
import type { Project } from '../project';
import { impactOf } from './affected';
import { changedSinceTime, mergeBase, scriptAt } from './changed-files';
import type { Importers } from './graph';
import { ReferenceFiles } from './reference-files';
import { listFiles, readIfFile, uiMatcher } from './files';

/** Some file systems keep times to the nearest two seconds. */
const CLOCK_SLACK = 2500;

/** Reads the file only if it has been touched since. */
function hasChanged(project: Project, path: string, hash: string, since: number): boolean {
  const stats = statSync(join(project.root, path), { throwIfNoEntry: false });
  if (stats && stats.ctimeMs < since - CLOCK_SLACK) return false;
  const content = readIfFile(project, path);
  return !content || digest(content) !== hash;
}

function changedSince(project: Project, { files, takenAt }: Snapshot, uiFiles: string[]): string[] {
  const edited = Object.entries(files).filter(([path, hash]) => hasChanged(project, path, hash, takenAt));
  const added = uiFiles.filter((path) => !Object.hasOwn(files, path) && readIfFile(project, path));
  return [...edited.map(([path]) => path), ...added];
}

/** The ids of the results whose files in design-ref/ have changed since. */
export function findOutdated(project: Project, results: OwnResult[]): Set<string> {
  const references = new ReferenceFiles(project);
  const isOutdated = (result: OwnResult): boolean =>
    !result.referenceFiles || changedSince(project, result.referenceFiles, references.of(result)).length > 0;
  return new Set(results.filter(isOutdated).map(({ id }) => id));
}

/** The ids of the results that a later change to a file may have made wrong. */
export function findStale(project: Project, run: RunState & Pick<Verdict, 'against'>): Set<string> {
  const { results: rungs, sources, against } = run;
  const uiFiles = listFiles(project).filter(uiMatcher(project));
  const outdated = findOutdated(project, rungs);
  if (against?.ref && mergeBase(project, against.ref) !== against.commit)
    for (const rung of rungs) if (rung.against) outdated.add(rung.id);
  const stale = new Set(
    rungs
      .filter((rung) => rung.stale || !sources?.snapshots[rung.snapshot ?? ''] || outdated.has(rung.id))
      .map(({ id }) => id),
  );
  for (const [key, snapshot] of Object.entries(sources?.snapshots ?? {})) {
    const earlier = (path: string): string | undefined => {
      const committed = scriptAt(project, snapshot.head, path);
      return committed && digest(committed) === snapshot.files[path] ? committed : undefined;
    };
    const { affected } = impactOf(
      project,
      changedSince(project, snapshot, uiFiles),
      rungs,
      sources?.importers,
      earlier,
    );
    for (const rung of affected) if (rung.snapshot === key) stale.add(rung.id);
  }
  return stale;
}

/** Whether a build has this very file, as it has those of `staticDirs`. */
function isCopiedTo(build: string, project: Project, path: string): boolean {
  const content = readIfFile(project, path);
  const places = path.split('/').map((_, at, parts) => resolve(build, ...parts.slice(at)));
  return (
    !!content &&
    places.filter(existsSync).some((place) => readIfFile(project, relative(project.root, place))?.equals(content))
  );
}

/** Marks, in a snapshot, the edits that a static build was made too early to hold. */
export function asBuilt(
  project: Project,
  snapshot: Snapshot,
  build: string | undefined,
): { snapshot: Snapshot; unbuilt: string[] } {
  const modified = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const builtAt = build && modified(join(build, 'iframe.html'));
  if (!builtAt) return { snapshot, unbuilt: [] };
  // A checkout gives files a new time and no new content, so git must know of a change too.
  const unbuilt = changedSinceTime(project, builtAt).filter(
    (path) =>
      Object.hasOwn(snapshot.files, path) &&
      join(project.root, path) !== project.configFile &&
      modified(join(project.root, path)) > builtAt &&
      !isInside(build, join(project.root, path)) &&
      !isCopiedTo(build, project, path),
  );
  const files = { ...snapshot.files, ...Object.fromEntries(unbuilt.map((path) => [path, 'unbuilt'])) };
  return { unbuilt, snapshot: unbuilt.length ? { takenAt: builtAt, files } : snapshot };
}

const MODULE = /\.([cm]?[jt]sx?|vue|svelte|mdx|html|css|s[ac]ss|less|styl)$/;

/** Those of `files` that a build of these stories is made from. A build of another project's stories has none. */
export function modulesAmong(
  { root }: Project,
  files: string[],
  rungs: Pick<Rung, 'importPath'>[],
  importers?: Importers,
): string[] {
  if (!rungs.some(({ importPath }) => importPath && existsSync(join(root, importPath)))) return [];
  return files.filter((path) => (importers ? Object.hasOwn(importers, path) : MODULE.test(path)));
}

export function withStaleness(project: Project, run: StoredRun): Verdict {
  const { verdict } = run;
  const stale = findStale(project, run);
  return { ...verdict, rungs: verdict.rungs.map((rung) => ({ ...rung, stale: stale.has(rung.id) || undefined })) };
}
