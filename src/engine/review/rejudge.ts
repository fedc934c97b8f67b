import type { OwnResult } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import type { Project } from '../../project/project';
import { replaceEvidence } from '../../report/route-evidence';
import { RungFolder } from '../../verdict/rung-folder';
import { amendVerdict, previousRun } from '../../verdict/verdict-file';
import { runRung } from '../run-rung';

export interface Rejudged {
  verdict?: Verdict;
  ids: string[];
}

/** Judges the stored captures again, so that a decision shows in the verdict at once. */
export async function rejudge(project: Project, ids: string[]): Promise<Rejudged> {
  const run = previousRun(project);
  if (!run) return { ids };
  const changed = new Set(ids);
  const results: OwnResult[] = [];
  for (const result of run.results.filter(({ id, renderValid }) => renderValid && changed.has(id))) {
    const folder = new RungFolder(project, result.id);
    if (!folder.holds(result)) continue;
    const { rung, facts, png, behind, at } = folder.readCapture(result);
    const judged = await runRung(
      project,
      rung,
      { system: async () => facts.system, capture: async () => ({ png, facts, behind }) },
      { at },
    );
    results.push({ ...judged, snapshot: result.snapshot, stale: result.stale, unknownParts: result.unknownParts });
  }
  const amended = amendVerdict(project, run, results);
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, amended);
  return { verdict: amended, ids };
}
