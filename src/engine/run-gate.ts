import { resolve } from 'node:path';
import { buildOwn, hasOwnStorybook } from '../capture/storybook/own';
import type { Problem } from '../model/errors';
import type { Verdict } from '../model/verdict';
import { Catalogue, type CatalogueOptions } from '../plan/catalogue';
import { readChangedFiles, unitsChanged, type ChangedFiles } from '../plan/select';
import type { Unit } from '../plan/unit';
import { headCommit } from '../project/git';
import { readGraph, type Importers } from '../project/impact/graph';
import { withLock } from '../project/lock';
import type { Project } from '../project/project';
import { discardReports } from '../report/files';
import { problemOf } from '../wording/errors/run';
import { Run, type RunSettings } from './run';
import { runSelection, type SelectionOptions } from './run-selection';

export interface GateOptions extends CatalogueOptions, SelectionOptions, Omit<RunSettings, 'importers' | 'build'> {
  taskText?: string;
  /** A missing browser or server is recorded as a skip. */
  optional?: boolean;
}

export interface GateOutcome {
  verdict: Verdict;
  /** The ids that this run took. */
  taken: Set<string>;
}

interface Survey {
  build?: string;
  importers?: Importers;
  changes?: ChangedFiles;
  /** Why the build that the changes need could not be made. */
  problem?: Problem;
}

/** Finds the static build, its module graph and what has changed. `--changed` makes a build if it needs one. */
async function survey(project: Project, { dir, url, changed, taskText, onNotice }: GateOptions): Promise<Survey> {
  const given = dir && resolve(dir);
  const importers = given ? readGraph(project, given) : undefined;
  const changes = changed === undefined ? undefined : readChangedFiles(project, changed, taskText, importers);
  if (!changes || changes.everything || given || url || !hasOwnStorybook(project))
    return { build: given, importers, changes };
  onNotice?.('Building Storybook for its module graph');
  const build = (): Promise<string> => {
    discardReports(project);
    return buildOwn(project);
  };
  return withLock(project, build).then(
    (built) => ({ build: built, changes, importers: readGraph(project, built) }),
    (error: unknown) => ({ changes, problem: problemOf(error) }),
  );
}

function optionalWaiver(run: Run): Verdict['waiver'] {
  const problems = [
    ...run.errors,
    ...[...run.fresh.values()].filter(({ pass }) => pass === false).map(({ code, reason }) => ({ code, text: reason })),
  ];
  const [first] = problems;
  if (!first || !problems.every(({ code }) => /^(capture-unavailable|(storybook|app)-unreachable)$/.test(code)))
    return undefined;
  return {
    status: first.code === 'capture-unavailable' ? 'SKIP_WARN' : 'SKIP',
    reason: first.text,
    head: headCommit(run.project.root),
  };
}

/** Plans a selection, takes it and writes the verdict. A catalogue that is passed in stays open, and so stays warm. */
export async function runGate(project: Project, options: GateOptions, warm?: Catalogue): Promise<GateOutcome> {
  const { build, importers, changes, problem } = await survey(project, options);
  const unchanged = options.changed !== undefined && !changes;
  const catalogue = warm ?? new Catalogue(project, { ...options, dir: build });
  const run = await Run.begin(project, catalogue, { ...options, importers, build });
  const narrow = (units: Unit[]): Unit[] => {
    if (!changes) return units;
    const {
      units: affected,
      doubt,
      widened,
    } = unitsChanged(project, changes, units, importers, [...run.previous.values()]);
    options.onNotice?.(
      doubt ? `Taking every story, because ${doubt}` : `The changes can affect ${affected.length} of ${units.length}`,
    );
    if (widened) options.onNotice?.(`That includes stories that may not use what changed: ${widened}`);
    return affected;
  };
  if (problem) run.errors.push(problem);
  else if (!unchanged)
    await runSelection(run, catalogue, options, narrow).catch((error: unknown) => run.errors.push(problemOf(error)));
  if (options.signal?.aborted)
    run.errors.splice(0, Infinity, {
      code: 'cancelled',
      text: 'the run was cancelled. Run again for a whole verdict.',
    });

  const skip = { status: 'SKIP', reason: 'no UI file has changed', head: headCommit(project.root) } as const;
  const verdict = await run
    .finish(unchanged ? skip : options.optional ? optionalWaiver(run) : undefined)
    .finally(() => (warm ? undefined : catalogue.close()));
  return { verdict, taken: new Set(run.fresh.keys()) };
}
