import { judge } from '../engine/judge';
import { withOpinions } from '../engine/opinions';
import { pick } from '../engine/take';
import type { RungResult, Verdict } from '../model/verdict';
import type { Project } from '../project/project';
import { replaceEvidence } from '../record/route-evidence';
import { RungFolder } from '../record/rung-folder';
import { amendVerdict, previousVerdict } from '../record/verdict-file';

export interface Rejudged {
  verdict?: Verdict;
  ids: string[];
}

/** Judges the stored captures again, so that a decision shows in the verdict at once. */
export async function rejudge(project: Project, ids: string[]): Promise<Rejudged> {
  const verdict = previousVerdict(project);
  if (!verdict) return { ids };
  const changed = new Set(ids);
  const results: RungResult[] = [];
  for (const result of verdict.rungs.filter(({ id, renderValid }) => renderValid && changed.has(id))) {
    const folder = new RungFolder(project, result.id);
    if (!folder.holds(result)) continue;
    const { rung, facts, png, at } = folder.readCapture(result);
    const judged = await withOpinions(
      project,
      await judge(project, rung, { png, facts }, await pick(project, rung, facts.system), at),
    );
    results.push({ ...judged, snapshot: result.snapshot, stale: result.stale, unknownParts: result.unknownParts });
  }
  const amended = amendVerdict(project, verdict, results);
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, amended);
  return { verdict: amended, ids };
}
