import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OwnResult, StoredRun } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import { findOutdated } from '../../project/impact/stale';
import { ReferenceFiles } from '../../project/impact/reference-files';
import type { Project } from '../../project/project';
import { namedExports } from '../../references/paths';
import { discardReports } from '../../report/files';
import { replaceEvidence } from '../../report/route-evidence';
import { RungFolder } from '../../verdict/rung-folder';
import { amendVerdict, writeVerdict } from '../../verdict/verdict-file';
import { UNFINISHED } from '../../wording/errors/run';
import { runStored } from '../run-stored';
import type { Part } from './history';

export interface Rejudged {
  verdict?: Verdict;
  /** The rungs and the causes whose files were written. */
  ids: string[];
  causes: string[];
}

/** A renamed rung is judged by the export of its former id, and keeps that id's files from `prune`, until they are moved. */
async function judgeAgain(project: Project, result: OwnResult): Promise<OwnResult> {
  const { renamedFrom, against } = result;
  const own = await runStored(project, result);
  if (!renamedFrom || against || own.reference) return { ...own, renamedFrom: against ? renamedFrom : undefined };
  if (!namedExports(project, renamedFrom.id).length) return { ...own, renamedFrom };
  const judged = await runStored(project, own, { formerId: renamedFrom.id });
  return { ...judged, renamedFrom: { ...renamedFrom, same: !!judged.pass } };
}

/** Makes a write to the references, and judges the stored captures that it concerns again, so that it shows at once. */
export async function rejudgeAround(
  project: Project,
  run: StoredRun | undefined,
  parts: Pick<Part, 'id' | 'isCause' | 'renamedFrom'>[],
  write: () => void,
  takesBack = false,
): Promise<Rejudged> {
  const idsOf = (isCause: boolean): string[] => parts.filter((part) => !!part.isCause === isCause).map(({ id }) => id);
  const [ids, causes] = [idsOf(false), idsOf(true)];
  if (!run || !parts.length) return (write(), { ids, causes, verdict: run?.verdict });
  const named = new Set(ids);
  const isConcerned = ({ id, reference, changes, known }: OwnResult): boolean =>
    named.has(id) || (causes.length > 0 && reference?.kind === 'export' && (changes.length > 0 || !!known));
  const outdated = findOutdated(project, run.results);

  const doubted = { ...run, results: run.results.map((one) => (isConcerned(one) ? { ...one, stale: true } : one)) };
  if (takesBack) {
    // Until they have been judged again, their passes may be false.
    discardReports(project);
    writeVerdict(project, { ...doubted, errors: [...run.errors, UNFINISHED] });
  }
  write();
  const movedBack = new Map(takesBack ? parts.map(({ id, renamedFrom }) => [id, renamedFrom]) : []);
  const [references, results] = [new ReferenceFiles(project), [] as OwnResult[]];
  for (const result of run.results.filter((one) => isConcerned(one) && one.renderValid))
    if (new RungFolder(project, result.id).holds(result))
      results.push(
        references.stamp(
          await judgeAgain(project, { ...result, renamedFrom: movedBack.get(result.id) ?? result.renamedFrom }),
        ),
      );
  // A cause bears on every design, and changes nothing for those in which nothing differs.
  const untouched = causes.length ? run.results.filter((one) => !isConcerned(one) && !outdated.has(one.id)) : [];
  results.push(...untouched.map((one) => references.stamp(one)));
  const exists = (path: string): boolean => existsSync(join(project.root, path));
  const found = new Set(results.flatMap((result) => result.found ?? []));
  const gone = run.gone?.filter(({ record, entry = '' }) => exists(record) && !found.has(entry));
  const verdict = amendVerdict(project, { ...doubted, unused: run.unused?.filter(exists), gone }, results);
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, verdict);
  return { verdict, ids, causes };
}
