import { join } from 'node:path';
import { isBrokenInBase } from '../model/base';
import { GateError } from '../model/errors';
import { runState, STATE_VERSION, type OwnResult, type RunRecord, type StoredRun } from '../model/run-state';
import type { RungResult, Verdict } from '../model/verdict';
import { store, storeJson } from '../project/bounds';
import { findLockFile } from '../project/lock-file';
import type { Project } from '../project/project';
import { readCache, readRecord } from '../project/read';
import { suggest } from '../wording/words';
import { groupCauses } from './causes';
import { coverageOf } from './coverage';
import { gather, overallOf } from './gather';
import { parityOf } from './parity';
import { withProgress } from './progress';
import { stateIn, storedVerdict } from './stored-verdict';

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
  const { head, errors, shard, waiver, unused, gone, leftOut, ciRun, against, generatedAt } = stored;
  const progressed = withProgress(place.output, generatedAt, results);
  const run = {
    head,
    errors,
    shard,
    waiver,
    unused,
    gone,
    leftOut,
    ciRun,
    against,
    results: progressed ?? results,
    policy,
    sources,
  };
  return { ...run, verdict: progressed ? verdictOf(run, generatedAt) : stored };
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

/** Applies the rules across rungs. */
function verdictOf(
  { head, results, errors, shard, waiver, unused, gone, leftOut, ciRun, against, policy }: RunRecord,
  generatedAt: string,
): Verdict {
  const { causes, byRung } = groupCauses(results, policy);
  const rungs = gather(results, policy).map((rung) => ({ ...rung, ...byRung.get(rung.id) }));
  const isAdded = (rung: RungResult): boolean =>
    rung.renderValid && (!rung.reference || !!rung.renamedFrom) && !isBrokenInBase(rung);
  const added = (unused ?? against) && rungs.filter(isAdded).map(({ id }) => id);
  const formerIds = rungs.flatMap(({ renamedFrom }) => renamedFrom?.id ?? []);
  const isRenamed = (id: string): boolean => formerIds.some((former) => `${former}--`.startsWith(`${id}--`));
  const overall = overallOf(rungs, errors);
  return {
    version: 1,
    generatedAt,
    head,
    overall,
    errors,
    shard,
    waiver,
    ciRun,
    against: against && { ...against, removed: against.removed.filter((id) => !isRenamed(id)) },
    causes,
    parity: parityOf(rungs),
    coverage: coverageOf(results, rungs),
    gone,
    added,
    unused,
    leftOut,
    rungs,
  };
}

/** Writes the verdict, with the state that it was made from. `inUse` is the snapshot of results still to come. */
export function writeVerdict(project: Project, run: RunRecord, inUse?: string): Verdict {
  const { results, policy, sources } = run;
  const verdict = { ...verdictOf(run, new Date().toISOString()), packageManager: findLockFile(project).manager };
  const used = new Set([inUse, ...results.map(({ snapshot }) => snapshot)]);
  const snapshots = Object.fromEntries(Object.entries(sources?.snapshots ?? {}).filter(([key]) => used.has(key)));
  const { generatedAt } = verdict;
  store(
    project,
    stateFile(project),
    JSON.stringify({ version: STATE_VERSION, generatedAt, results, policy, sources: { ...sources, snapshots } }),
  );
  storeJson(project, project.verdictFile, verdict);
  return verdict;
}

/** Replaces some results of a run, which takes effect on the rungs above them at once. */
export function amendVerdict(project: Project, run: RunRecord, results: OwnResult[]): Verdict {
  const replaced = new Set(results.map(({ id }) => id));
  return writeVerdict(project, { ...run, results: [...run.results.filter(({ id }) => !replaced.has(id)), ...results] });
}
