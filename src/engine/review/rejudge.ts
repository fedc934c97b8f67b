import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OwnResult } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import type { Project } from '../../project/project';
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

/** Judges the stored captures again, so that a decision shows in the verdict at once. */
export async function rejudge(project: Project, ids: string[]): Promise<Rejudged> {
  const run = previousRun(project);
  if (!run) return { ids };
  const changed = new Set(ids);
  const results: OwnResult[] = [];
  for (const result of run.results.filter(({ id, renderValid }) => renderValid && changed.has(id))) {
    if (new RungFolder(project, result.id).holds(result)) results.push(await runStored(project, result));
  }
  const amended = amendVerdict(
    project,
    { ...run, unused: run.unused?.filter((path) => existsSync(join(project.root, path))) },
    results,
  );
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, amended);
  return { verdict: amended, ids };
}
