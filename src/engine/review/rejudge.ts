import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { OwnResult, StoredRun } from '../../model/run-state';
import type { Verdict } from '../../model/verdict';
import type { Project } from '../../project/project';
import { discardReports } from '../../report/files';
import { replaceEvidence } from '../../report/route-evidence';
import { RungFolder } from '../../verdict/rung-folder';
import { amendVerdict, writeVerdict } from '../../verdict/verdict-file';
import { UNFINISHED } from '../../wording/errors/run';
import { runStored } from '../run-rung';
import type { Part } from './history';

export interface Rejudged {
  verdict?: Verdict;
  /** The rungs and the causes whose files were written. */
  ids: string[];
  causes: string[];
}

/** Makes a write to the references, and judges the stored captures that it concerns again, so that it shows at once. */
export async function rejudgeAround(
  project: Project,
  run: StoredRun | undefined,
  parts: Pick<Part, 'id' | 'isCause'>[],
  write: () => void,
): Promise<Rejudged> {
  const idsOf = (isCause: boolean): string[] => parts.filter((part) => !!part.isCause === isCause).map(({ id }) => id);
  const [ids, causes] = [idsOf(false), idsOf(true)];
  if (!run || !parts.length) return (write(), { ids, causes, verdict: run?.verdict });
  const named = new Set(ids);
  const isConcerned = ({ id, reference, changes, known }: OwnResult): boolean =>
    named.has(id) || (causes.length > 0 && reference?.kind === 'export' && (changes.length > 0 || !!known));

  // Until they have been judged again, their passes may be false.
  discardReports(project);
  const doubted = { ...run, results: run.results.map((one) => (isConcerned(one) ? { ...one, stale: true } : one)) };
  writeVerdict(project, { ...doubted, errors: [...run.errors, UNFINISHED] });
  try {
    write();
  } catch (error) {
    writeVerdict(project, run);
    throw error;
  }
  const results: OwnResult[] = [];
  for (const result of run.results.filter((one) => isConcerned(one) && one.renderValid))
    if (new RungFolder(project, result.id).holds(result)) results.push(await runStored(project, result));
  const exists = (path: string): boolean => existsSync(join(project.root, path));
  const found = new Set(results.flatMap((result) => result.found ?? []));
  const gone = run.gone?.filter(({ record, entry = '' }) => exists(record) && !found.has(entry));
  const verdict = amendVerdict(project, { ...doubted, unused: run.unused?.filter(exists), gone }, results);
  if (results.some(({ source }) => source === 'route')) replaceEvidence(project, verdict);
  return { verdict, ids, causes };
}
