import { rmSync } from 'node:fs';
import { gather, overallOf } from '../decide/gather';
import { GateError, problemOf } from '../model/errors';
import { verdictSchema, type RungResult, type Verdict } from '../model/verdict';
import { suggest } from '../model/words';
import { storeJson, writable } from '../project/bounds';
import { headCommit } from '../project/git';
import { locateProject, type Project, type ProjectOptions } from '../project/project';
import { readCache, readRecord } from '../project/read';

/** The last verdict, if there is a usable one. */
export const previousVerdict = (project: Project): Verdict | undefined => readCache(project.verdictFile, verdictSchema);

export function requireVerdict(file: string): Verdict {
  const verdict = readRecord(file, verdictSchema, 'bad-verdict');
  if (!verdict) throw new GateError('no-verdict', `there is no verdict at ${file}. Run \`design-gate run\` first.`);
  return verdict;
}

export function findResult({ rungs }: Verdict, id: string): RungResult {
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

export type Draft = Omit<Verdict, 'version' | 'generatedAt' | 'overall'>;

/** Applies the rules across rungs and writes the verdict. */
export function writeVerdict(
  project: Project,
  { head, rungs: results, errors, shard, waiver, policy, sources }: Draft,
): Verdict {
  const rungs = gather(results, policy);
  const used = new Set(rungs.map(({ snapshot }) => snapshot));
  const verdict: Verdict = {
    version: 1,
    head,
    generatedAt: new Date().toISOString(),
    overall: overallOf(rungs, errors),
    errors,
    shard,
    waiver,
    policy,
    rungs,
    sources: sources && {
      ...sources,
      snapshots: Object.fromEntries(Object.entries(sources.snapshots).filter(([key]) => used.has(key))),
    },
  };
  storeJson(project, project.verdictFile, verdict);
  return verdict;
}

/** Replaces some results of a verdict, which takes effect on the rungs above them at once. */
export function amendVerdict(project: Project, verdict: Verdict, results: RungResult[]): Verdict {
  const replaced = new Set(results.map(({ id }) => id));
  return writeVerdict(project, {
    ...verdict,
    rungs: [...verdict.rungs.filter(({ id }) => !replaced.has(id)), ...results],
  });
}

/** For a run that could not begin or end: the last verdict must not go on looking current. */
export function voidVerdict(options: ProjectOptions, error: unknown): void {
  const problem = problemOf(error);
  if (problem.code === 'no-config' || problem.code === 'busy') return;
  const project = locateProject(options);
  const { rungs = [], sources } = previousVerdict(project) ?? {};
  const stale = rungs.map((rung) => ({ ...rung, stale: true }));
  try {
    writeVerdict(project, { head: headCommit(project.root), rungs: stale, errors: [problem], sources });
  } catch {
    // A full disk still lets a file be removed.
    rmSync(writable(project, project.verdictFile), { force: true });
  }
}
