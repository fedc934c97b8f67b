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
import { Base, chooseBase, type BaseSettings } from './base/base';
import { buildBranch } from './base/build';
import { Run, type RunSettings } from './run';
import { runSelection, type SelectionOptions } from './run-selection';

export interface GateOptions
  extends
    CatalogueOptions,
    Omit<SelectionOptions, 'changed'>,
    BaseSettings,
    Omit<RunSettings, 'importers' | 'build' | 'base'> {
  /** A git ref, a static build or a URL, in place of the config's. */
  against?: string;
  /** The git ref to find changed files by. With none named it is the base's commit, or else HEAD. */
  changed?: string | true;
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

export const buildToGate = (project: Project, isAgainstBuild: boolean): Promise<string> =>
  withLock(project, () => {
    discardReports(project);
    return isAgainstBuild ? buildBranch(project) : buildOwn(project);
  });

/**
 * Finds the static build, its module graph and what has changed. It makes a build where `--changed` needs the graph, and
 * where the base is a build, as a dev server may order style sheets otherwise.
 */
async function survey(
  project: Project,
  options: GateOptions & SelectionOptions,
  isAgainstBuild: boolean,
): Promise<Survey> {
  const { dir, url, changed, taskText, onNotice } = options;
  const given = dir && resolve(dir);
  const importers = given ? readGraph(project, given) : undefined;
  const changes = changed === undefined ? undefined : readChangedFiles(project, changed, taskText, importers);
  const needsGraph = changes && !changes.everything;
  const needsBuild = needsGraph || (isAgainstBuild && (changes || changed === undefined));
  if (!needsBuild || given || url || !hasOwnStorybook(project)) return { build: given, importers, changes };
  onNotice?.(needsGraph ? 'Building Storybook for its module graph' : 'Building Storybook');
  return buildToGate(project, isAgainstBuild).then(
    (built) => ({ build: built, changes, importers: readGraph(project, built) }),
    (error: unknown) => ({ changes, problem: problemOf(error) }),
  );
}

function optionalWaiver(run: Run): Verdict['waiver'] {
  const problems = [
    ...run.errors,
    ...[...run.results.fresh.values()]
      .filter(({ pass }) => pass === false)
      .map(({ code, reason }) => ({ code, text: reason })),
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
export async function runGate(project: Project, given: GateOptions, warm?: Catalogue): Promise<GateOutcome> {
  const place = chooseBase(project, given);
  const since = place?.kind === 'commit' ? place.commit : 'HEAD';
  const options = { ...given, changed: given.changed === true ? since : given.changed };
  const isAgainstBuild = !!place && !warm && !options.route;
  const { build, importers, changes, problem } = await survey(project, options, isAgainstBuild);
  const unchanged = options.changed !== undefined && !changes;
  const catalogue = warm ?? new Catalogue(project, { ...options, dir: build });
  const base = place && new Base(project, place, catalogue.browsers, options);
  const run = await Run.begin(project, catalogue, { ...options, importers, build, base });
  const narrow = (units: Unit[]): Unit[] => {
    if (!changes) return units;
    const {
      units: affected,
      doubt,
      widened,
    } = unitsChanged(project, changes, units, importers, [...run.results.previous.values()]);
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
  return { verdict, taken: new Set(run.results.fresh.keys()) };
}
