import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { GateError } from '../model/errors';
import { runState, type OwnResult, type RunRecord, type StoredRun } from '../model/run-state';
import type { Verdict } from '../model/verdict';
import { store, storeJson, writable } from '../project/bounds';
import { headCommit } from '../project/git';
import { locateProject, type Project, type ProjectOptions } from '../project/project';
import { readCache, readRecord } from '../project/read';
import { problemOf } from '../wording/errors/run';
import { suggest } from '../wording/words';
import { groupCauses } from './causes';
import { gather, overallOf } from './gather';
import { stateIn, storedVerdict, verdictIn } from './stored-verdict';

type Place = Pick<Project, 'output' | 'verdictFile'>;

const stateFile = ({ output }: Place): string => join(output, 'state.json');

/** The output folder of another run, such as a shard or a download from CI. */
export const outputIn = (folder: string): Place => ({ output: folder, verdictFile: join(folder, 'verdict.json') });

export function requireRun(place: Place): StoredRun {
  const stored = readRecord(place.verdictFile, storedVerdict, 'bad-verdict');
  if (!stored)
    throw new GateError('no-verdict', `there is no verdict at ${place.verdictFile}. Run \`design-gate run\` first.`);
  const state = readCache(stateFile(place), runState);
  const { results, policy, sources } = state?.generatedAt === stored.generatedAt ? state : stateIn(stored);
  const { head, errors, shard, waiver, unused, ciRun } = stored;
  return { verdict: verdictIn(stored), head, errors, shard, waiver, unused, ciRun, results, policy, sources };
}

/** The last run, if it left a usable verdict. */
export function previousRun(project: Project): StoredRun | undefined {
  try {
    return requireRun(project);
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}

export function findResult(rungs: OwnResult[], id: string): OwnResult {
  const found = rungs.find((rung) => rung.id === id);
  if (!found)
    throw new GateError(
      'unknown-rung',
      `the last run has no rung "${id}".${suggest(
        id,
        rungs.map((rung) => rung.id),
      )}`,
    );
  return found;
}

/** Applies the rules across rungs, and writes the verdict with the state that it was made from. */
export function writeVerdict(
  project: Project,
  { head, results, errors, shard, waiver, unused, ciRun, policy, sources }: RunRecord,
): Verdict {
  const { causes, byRung } = groupCauses(results.toSorted((a, b) => (a.id < b.id ? -1 : 1)));
  const rungs = gather(results, policy).map((rung) => ({ ...rung, ...byRung.get(rung.id) }));
  const added =
    unused &&
    rungs
      .filter(({ renderValid, reference, renamedFrom }) => renderValid && (!reference || renamedFrom))
      .map(({ id }) => id);
  const stamp = { version: 1, generatedAt: new Date().toISOString() } as const;
  const used = new Set(results.map(({ snapshot }) => snapshot));
  const snapshots = Object.fromEntries(Object.entries(sources?.snapshots ?? {}).filter(([key]) => used.has(key)));
  store(project, stateFile(project), JSON.stringify({ ...stamp, results, policy, sources: { ...sources, snapshots } }));
  const verdict: Verdict = {
    ...stamp,
    head,
    overall: overallOf(rungs, errors),
    errors,
    shard,
    waiver,
    ciRun,
    causes,
    added,
    unused,
    rungs,
  };
  storeJson(project, project.verdictFile, verdict);
  return verdict;
}

/** Replaces some results of a run, which takes effect on the rungs above them at once. */
export function amendVerdict(project: Project, run: RunRecord, results: OwnResult[]): Verdict {
  const replaced = new Set(results.map(({ id }) => id));
  return writeVerdict(project, { ...run, results: [...run.results.filter(({ id }) => !replaced.has(id)), ...results] });
}

/** For a run that could not begin or end: the last verdict must not go on looking current. */
export function voidVerdict(options: ProjectOptions, error: unknown): void {
  const problem = problemOf(error);
  if (problem.code === 'no-config' || problem.code === 'busy') return;
  const project = locateProject(options);
  const { results = [], sources } = previousRun(project) ?? {};
  const stale = results.map((rung) => ({ ...rung, stale: true }));
  try {
    writeVerdict(project, { head: headCommit(project.root), results: stale, errors: [problem], sources });
  } catch {
    // A full disk still lets a file be removed.
    rmSync(writable(project, project.verdictFile), { force: true });
  }
}
