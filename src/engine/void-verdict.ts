import { rmSync } from 'node:fs';
import type { Problem } from '../model/errors';
import { writable } from '../project/bounds';
import { headCommit } from '../project/git';
import { locateProject, type Project, type ProjectOptions } from '../project/project';
import { discardReports } from '../report/files';
import { previousRun, writeVerdict } from '../verdict/verdict-file';
import { problemOf } from '../wording/errors/run';

/** Leaves no verdict or report that looks current, and every earlier failure known. */
export function recordProblem(project: Project, problem: Problem): void {
  discardReports(project);
  const { results = [], sources } = previousRun(project) ?? {};
  const stale = results.map((rung) => ({ ...rung, stale: true }));
  try {
    writeVerdict(project, { head: headCommit(project.root), results: stale, errors: [problem], sources });
  } catch {
    // A full disk still lets a file be removed.
    rmSync(writable(project, project.verdictFile), { force: true });
  }
}

/** For a run that could not begin or end. */
export function voidVerdict(options: ProjectOptions, error: unknown): void {
  const problem = problemOf(error);
  if (problem.code !== 'no-config' && problem.code !== 'busy') recordProblem(locateProject(options), problem);
}
