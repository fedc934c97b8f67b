import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ownResult, type OwnResult } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import { store } from '../../project/bounds';
import type { Project } from '../../project/project';
import { readCache } from '../../project/read';
import { replaceEvidence } from '../../report/route-evidence';
import { RungFolder } from '../../verdict/rung-folder';
import { amendVerdict, previousRun } from '../../verdict/verdict-file';
import { runStored } from '../run-rung';

export interface Rejudged {
  verdict?: Verdict;
  ids: string[];
  /** Rungs that have one of the causes that were accepted, and were left. */
  left?: string[];
}

/** A stored capture has no page to try things in, so what a live one showed is kept for an undo. */
async function judgeAgain(project: Project, result: OwnResult): Promise<OwnResult> {
  const file = new RungFolder(project, result.id).file('explained.json');
  const judged = await runStored(project, result);
  const kept = readCache(file, ownResult);
  if (result.changes.length) store(project, file, JSON.stringify(result));
  if (!kept?.judgedWith || kept.judgedWith !== judged.judgedWith) return judged;
  const notes = [
    ...kept.notes.filter(({ by }) => by === 'critic'),
    ...judged.notes.filter(({ by }) => by !== 'critic'),
  ];
  return { ...judged, changes: kept.changes, accounted: kept.accounted, notes };
}

/** Judges the stored captures again, so that a decision shows in the verdict at once. */
export async function rejudge(project: Project, ids: string[], run = previousRun(project)): Promise<Rejudged> {
  if (!run) return { ids };
  const changed = new Set(ids);
  const results: OwnResult[] = [];
  for (const result of run.results.filter(({ id, renderValid }) => renderValid && changed.has(id))) {
    if (new RungFolder(project, result.id).holds(result)) results.push(await judgeAgain(project, result));
  }
  const amended = amendVerdict(
    project,
    { ...run, unused: run.unused?.filter((path) => existsSync(join(project.root, path))) },
    results,
  );
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, amended);
  return { verdict: amended, ids };
}
