import { GateError } from '../model/errors';
import type { OwnResult } from '../model/run-state';
import type { Shard } from '../model/verdict';
import type { Catalogue } from '../plan/catalogue';
import { shardOf, toPattern, type Pattern } from '../plan/select';
import type { Unit } from '../plan/unit';
import { suggest } from '../wording/words';
import type { Run, Taking } from './run';

export interface SelectionOptions {
  patterns?: string[];
  route?: string;
  /** Leaves out the other sources of rungs. */
  only?: Unit['source'];
  /** The git ref to compare with. */
  changed?: string;
  shard?: Shard;
  onProgress?(done: number, total: number): void;
}

const holds = (unit: Unit, id: string): boolean =>
  unit.base === id || unit.story === id || id.startsWith(`${unit.base}--`);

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
async function runParts(
  run: Run,
  catalogue: Catalogue,
  take: (unit: Unit) => Promise<unknown> | undefined,
): Promise<void> {
  for (const asked = new Set<string>(); ;) {
    const needed = [...new Set([...run.results.fresh.values()].flatMap(({ builtFrom }) => builtFrom))].filter(
      (id) => !asked.has(id) && asked.add(id) && !run.results.hasCurrent(id),
    );
    if (!needed.length) return;

    const units = needed.every((id) => catalogue.declared.some((unit) => holds(unit, id)))
      ? catalogue.declared
      : await catalogue.all();
    await Promise.all(units.filter((unit) => needed.some((id) => holds(unit, id))).map((unit) => take(unit)));
  }
}

/** Takes all that some results are built from, and returns its results. */
export async function takeParts(run: Run, units: Unit[], results: OwnResult[]): Promise<OwnResult[]> {
  const all = new Set(results);
  for (const { builtFrom } of all) {
    const needed = builtFrom.flatMap((id) => units.filter((unit) => holds(unit, id)));
    for (const part of (await Promise.all(needed.map((unit) => run.take(unit)))).flat()) all.add(part);
  }
  return [...all].slice(results.length);
}

/** Takes what the options name, as far as `narrow` keeps it, and what that is built from. */
export async function runSelection(
  run: Run,
  catalogue: Catalogue,
  options: SelectionOptions,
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
  const take = async (unit: Unit, taking?: Taking): Promise<void> => {
    // Only planning can tell whether a story has a rung. One that is tagged !test seldom has.
    const isExpected = Number(!taking?.ifReferenced && !taking?.wanted);
    options.onProgress?.(done, (total += isExpected));
    const hasRung = Number((await run.take(unit, taking)).length > 0);
    options.onProgress?.((done += hasRung), (total += hasRung - isExpected));
  };
  const isSpeltOut = ({ base }: Unit): boolean =>
    patterns.some(({ text }) => text === base || text.startsWith(`${base}--`));
  await Promise.all(
    units.map((unit) =>
      take(unit, {
        wanted: isNamed(unit) ? undefined : (rung) => patterns.some((pattern) => pattern.matches(rung)),
        ifReferenced: unit.untested && !isSpeltOut(unit),
      }),
    ),
  );

  const taken = [...run.results.fresh.values()];
  const isPartial = !!options.shard || options.changed !== undefined;
  const found = (pattern: Pattern): boolean =>
    isPartial ? reachable.some((unit) => pattern.names(unit) || pattern.mayName(unit)) : taken.some(pattern.matches);
  for (const { text } of patterns.filter((pattern) => !found(pattern))) {
    const skipped = all.some(({ base }) => base === text);
    throw new GateError(
      'no-match',
      `"${text}" matches no rung.${skipped ? ' Its parameters skip it.' : suggest(text, [...all.map(({ base }) => base), ...run.results.previous.keys()])}`,
    );
  }
  if (!taken.length && !isPartial)
    throw new GateError(
      'no-match',
      'there is nothing to run: every story is skipped by its parameters, or tagged !test with no reference.',
    );
  // Another shard takes the other parts, but cannot know that an untested one is needed.
  await runParts(run, catalogue, (unit) => (!options.shard || unit.untested ? take(unit) : undefined));
}
