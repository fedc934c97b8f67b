import type { Problem } from '../model/errors';
import type { OwnResult, RunRecord, Snapshot } from '../model/run-state';
import type { Rung } from '../model/rung';
import { headCommit } from '../project/git';
import type { Importers } from '../project/impact/graph';
import { takeSnapshot } from '../project/impact/snapshot';
import { asBuilt, findStale, modulesAmong } from '../project/impact/stale';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { previousRun } from '../verdict/verdict-file';
import { staleBuild } from '../wording/errors/run';
import { listSome } from '../wording/words';

export interface SourceSettings {
  importers?: Importers;
  /** The folder of the static build that is captured, which may be older than the sources. */
  build?: string;
  /** The UI files as they are now, if the caller has already read them. */
  snapshot?: Snapshot;
}

/** What a run starts from: the last run, and the source files as they are. */
export interface History extends Pick<RunRecord, 'head' | 'sources'> {
  /** Results of earlier runs, with those marked that have gone stale. */
  previous: Map<string, OwnResult>;
  /** Names the source files that this run captures. */
  snapshotKey: string;
  /** The files that were edited after the static build was made. */
  unbuilt: string[];
}

export function readHistory(project: Project, settings: SourceSettings, baseName: string | undefined): History {
  const { importers } = settings;
  const last = previousRun(project);
  // This run's module graph also clears results that were taken without one.
  const known = last?.sources && { ...last.sources, importers: importers ?? last.sources.importers };
  const stale = last && findStale(project, { ...last, sources: known });
  const isStale = ({ id, source, hasDesign, against, renderValid }: OwnResult): boolean =>
    stale?.has(id) || (source === 'story' && renderValid && !hasDesign && against !== baseName);
  const previous = new Map(last?.results.map((rung) => [rung.id, { ...rung, stale: isStale(rung) || undefined }]));

  const current = settings.snapshot ?? takeSnapshot(project, Object.keys(importers ?? {}));
  const { snapshot, unbuilt } = asBuilt(project, current, settings.build);
  const snapshotKey = digest(JSON.stringify(snapshot.files));
  const head = headCommit(project.root);
  const snapshots = { ...last?.sources?.snapshots, [snapshotKey]: { ...snapshot, head } };
  return { previous, snapshotKey, unbuilt, head, sources: { importers, snapshots } };
}

/** A build that lacks an edit to one of its own modules is an error. Any other file only may have changed it. */
export function checkBuild(
  project: Project,
  { unbuilt, sources }: History,
  plans: Rung[],
): { error?: Problem; notice?: string } {
  const lacking = modulesAmong(project, unbuilt, plans, sources?.importers);
  if (lacking.length) return { error: staleBuild(lacking) };
  const notice = `The build is older than your edits to ${listSome(unbuilt)}, so its results are stale. Build Storybook again.`;
  return unbuilt.length ? { notice } : {};
}
