import { resolve } from 'node:path';
import { readGraph } from '../changes/graph';
import { codeOf, GateError, problemOf } from '../model/errors';
import type { Verdict } from '../model/verdict';
import { suggest } from '../model/words';
import { headCommit } from '../project/git';
import type { Project } from '../project/project';
import { Catalogue, type CatalogueOptions } from '../sources/catalogue';
import { buildOwn, hasOwnStorybook } from '../sources/storybook/own';
import type { Unit } from '../sources/unit';
import { Run, type RunSettings } from './run';
import { readChanges, shardOf, toPattern, unitsChanged, type ChangeSet, type Pattern } from './select';

export interface GateOptions extends CatalogueOptions, Omit<RunSettings, 'importers' | 'build'> {
  patterns?: string[];
  route?: string;
  /** Leaves out the other sources of rungs. */
  only?: Unit['source'];
  /** The git ref to compare with. */
  changed?: string;
  taskText?: string;
  /** A missing browser or server is recorded as a skip. */
  optional?: boolean;

  onProgress?(done: number, total: number): void;
}

export interface GateOutcome {
  verdict: Verdict;
  /** The ids that this run took. */ taken: Set<string>;
}

async function candidates(catalogue: Catalogue, patterns: Pattern[], route: string | undefined): Promise<Unit[]> {
  if (route) {
    const routes = catalogue.declared.filter(({ source }) => source === 'route');
    if (routes.some(({ base }) => base === route)) return routes.filter(({ base }) => base === route);
    throw new GateError(
      'no-match',
      `the config has no route case "${route}".${suggest(
        route,
        routes.map(({ base }) => base),
      )}`,
    );
  }
  const isDeclared = ({ text }: Pattern): boolean =>
    catalogue.declared.some(
      ({ base, source }) =>
        text === base || (source === 'route' && text.startsWith(`${base}--`) && text.split('--').length > 2),
    );
  return patterns.length && patterns.every(isDeclared) ? catalogue.declared : catalogue.all();
}

/** Takes the parts of what was taken that have no current result, and their parts in turn. */
async function takeParts(run: Run, catalogue: Catalogue, take: (unit: Unit) => Promise<unknown>): Promise<void> {
  for (const asked = new Set<string>(); ;) {
    const needed = [...new Set([...run.fresh.values()].flatMap(({ builtFrom }) => builtFrom))].filter(
      (id) => !asked.has(id) && asked.add(id) && !run.hasCurrent(id),
    );
    if (!needed.length) return;
    const holds = (unit: Unit, id: string): boolean =>
      unit.base === id || unit.story === id || id.startsWith(`${unit.base}--`);
    const units = needed.every((id) => catalogue.declared.some((unit) => holds(unit, id)))
      ? catalogue.declared
      : await catalogue.all();
    await Promise.all(units.filter((unit) => needed.some((id) => holds(unit, id))).map((unit) => take(unit)));
  }
}

async function takeSelection(
  run: Run,
  catalogue: Catalogue,
  options: GateOptions,
  narrow: (units: Unit[]) => Unit[],
): Promise<void> {
  const patterns = (options.patterns ?? []).map(toPattern);
  const all = (await candidates(catalogue, patterns, options.route)).filter(
    ({ source }) => source === (options.only ?? source),
  );
  if (!all.length)
    throw new GateError(
      'no-match',
      'there is nothing to run: Storybook has no stories, and the config has no routes or rungs.',
    );
  const isNamed = (unit: Unit): boolean => !patterns.length || patterns.some((pattern) => pattern.names(unit));
  const reachable = all.filter((unit) => isNamed(unit) || patterns.some((pattern) => pattern.mayName(unit)));
  const narrowed = narrow(reachable);
  const units = options.shard ? shardOf(narrowed, options.shard) : narrowed;

  let [done, total] = [0, 0];
  const take = async (unit: Unit, whole = true): Promise<void> => {
    options.onProgress?.(done, ++total);
    await run.take(unit, whole ? undefined : (rung) => patterns.some((pattern) => pattern.matches(rung)));
    options.onProgress?.(++done, total);
  };
  await Promise.all(units.map((unit) => take(unit, isNamed(unit))));

  const taken = [...run.fresh.values()];
  const isPartial = !!options.shard || options.changed !== undefined;
  const found = (pattern: Pattern): boolean =>
    isPartial ? reachable.some((unit) => pattern.names(unit) || pattern.mayName(unit)) : taken.some(pattern.matches);
  for (const { text } of patterns.filter((pattern) => !found(pattern))) {
    const skipped = all.some(({ base }) => base === text);
    throw new GateError(
      'no-match',
      `"${text}" matches no rung.${skipped ? ' Its parameters skip it.' : suggest(text, [...all.map(({ base }) => base), ...run.previous.keys()])}`,
    );
  }
  if (!taken.length && !isPartial)
    throw new GateError('no-match', 'there is nothing to run: the parameters skip every story.');
  if (!options.shard) await takeParts(run, catalogue, take);
}

function optionalWaiver(run: Run): Verdict['waiver'] {
  const problems = [
    ...run.errors,
    ...[...run.fresh.values()]
      .filter(({ pass }) => pass === false)
      .map(({ reason }) => ({ code: codeOf(reason), text: reason })),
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
  const graphIn = (dir: string | undefined): ReturnType<typeof readGraph> =>
    dir ? readGraph(project, resolve(dir)) : undefined;
  let { dir } = options;
  let importers = graphIn(dir);
  const changes: ChangeSet | undefined =
    options.changed === undefined ? undefined : readChanges(project, options.changed, options.taskText, importers);
  const unchanged = options.changed !== undefined && !changes;
  if (changes && !changes.everything && !dir && !options.url && hasOwnStorybook(project)) {
    options.onNotice?.('Building Storybook for its module graph');
    importers = graphIn((dir = await buildOwn(project)));
  }

  const catalogue = warm ?? new Catalogue(project, { ...options, dir });
  const run = await Run.begin(project, catalogue, { ...options, importers, build: dir && resolve(dir) });
  const narrow = (units: Unit[]): Unit[] => {
    if (!changes) return units;
    const { units: affected, doubt } = unitsChanged(project, changes, units, importers, [...run.previous.values()]);
    options.onNotice?.(
      doubt ? `Taking every story, because ${doubt}` : `The changes can affect ${affected.length} of ${units.length}`,
    );
    return affected;
  };
  try {
    if (!unchanged) await takeSelection(run, catalogue, options, narrow);
  } catch (error) {
    run.errors.push(problemOf(error));
  }
  if (options.signal?.aborted)
    run.errors.splice(0, Infinity, {
      code: 'cancelled',
      text: 'the run was cancelled. Run again for a whole verdict.',
    });

  const skip = { status: 'SKIP', reason: 'no UI file has changed', head: headCommit(project.root) } as const;
  const [verdict] = await Promise.all([
    run.finish(unchanged ? skip : options.optional ? optionalWaiver(run) : undefined),
    warm ? undefined : catalogue.close(),
  ]);
  return { verdict, taken: new Set(run.fresh.keys()) };
}
