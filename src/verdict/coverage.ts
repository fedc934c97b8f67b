import { isDifference } from '../model/codes';
import { groupBy } from '../model/group';
import type { OwnResult, Policy } from '../model/run-state';
import type { SetCell, SetPlan } from '../model/rung';
import type { CellStatus, RungResult, SetCoverage } from '../model/verdict';
import { describeCoverage } from '../wording/coverage';

const placeOf = (values: SetCell['values']): string => JSON.stringify(Object.entries(values).sort());

/** The sets of a run, each with the story that renders its variants. */
export const setsIn = (results: OwnResult[]): { base: string; plan: SetPlan }[] =>
  results.flatMap(({ base, setPlan }) => (setPlan ? [{ base, plan: setPlan }] : []));

/**
 * The rungs that differ from their designs as an arg of theirs changes nothing, each with that arg's value. It changes
 * nothing if every rung with it is, pixel for pixel, the one that has the story's own value in its place.
 */
function findUnbuilt(results: OwnResult[]): Map<OwnResult, string> {
  const unbuilt = new Map<OwnResult, string>();
  const byId = new Map(results.map((result) => [result.id, result]));
  for (const { base, plan } of setsIn(results)) {
    const rendered = plan.cells.flatMap(({ values, rung }) => {
      const result = byId.get(rung ?? '');
      return result?.base === base && result.capture ? [{ values, result }] : [];
    });
    const byPlace = new Map(rendered.map(({ values, result }) => [placeOf(values), result]));
    const uses = rendered.flatMap((one) => (one.result.cell?.byArgs ?? []).map((property) => ({ ...one, property })));
    for (const [value, own] of groupBy(uses, ({ property, values }) => [`${property}=${values[property]}`])) {
      const pairs = own.flatMap(({ values, property, result }) => {
        const plain = byPlace.get(placeOf({ ...values, [property]: plan.own[property] ?? '' }));
        return plain && plain !== result ? [result.capture?.hash === plain.capture?.hash] : [];
      });
      if (!pairs.length || !pairs.every(Boolean)) continue;
      for (const { result } of own) if (isDifference(result.code) && !unbuilt.has(result)) unbuilt.set(result, value);
    }
  }
  return unbuilt;
}

/**
 * What the code cannot make is no rung. A style that was lost looks just the same, though, so where every rung must be
 * measured, one for each such value stays and fails.
 */
export function withoutUnbuilt(results: OwnResult[], { requireReference }: Policy = {}): OwnResult[] {
  const unbuilt = findUnbuilt(results);
  if (!unbuilt.size) return results;
  const byValue = groupBy([...unbuilt], ([{ base }, value]) => [`${base} ${value}`]);
  const firsts = new Map(
    [...byValue.values()].flatMap((own) =>
      requireReference ? own.sort(([a], [b]) => (a.id < b.id ? -1 : 1)).slice(0, 1) : [],
    ),
  );
  return results.flatMap((result) => {
    const value = firsts.get(result);
    if (value === undefined) return unbuilt.has(result) ? [] : [result];
    const reason = `${result.code}: the arg for ${value} changes nothing in the render. Build it, or say that it is not built with variants: { map: { '${value}': false } }.`;
    return [{ ...result, reason }];
  });
}

function statusOf(rung: RungResult | undefined): CellStatus {
  if (!rung || rung.pass === null) return 'not-checked';
  if (!rung.pass) return 'differs';
  return rung.code === '' && rung.reference?.kind === 'export' ? 'match' : 'known';
}

export function coverageOf(results: OwnResult[], rungs: RungResult[]): SetCoverage[] | undefined {
  const byId = new Map(rungs.map((rung) => [rung.id, rung]));
  const noEffect = new Map([...findUnbuilt(results)].map(([{ id }, value]) => [id, value]));
  const sets = setsIn(results).map(({ base, plan: { name, link, cells: planned } }): SetCoverage => {
    const cells = planned.map((cell) => {
      const lacks = cell.lacks ?? noEffect.get(cell.rung ?? '');
      const rung = byId.get(cell.rung ?? '');
      return { ...cell, lacks, rung: rung?.id, status: lacks ? ('not-built' as const) : statusOf(rung) };
    });
    const unreached = new Set(planned.map(({ lacks }) => lacks));
    const notBuilt = [...groupBy(cells, ({ lacks }) => (lacks ? [lacks] : []))].map(([lacks, own]) => ({
      property: lacks.slice(0, lacks.indexOf('=')),
      value: lacks.slice(lacks.indexOf('=') + 1),
      why: unreached.has(lacks) ? ('no-counterpart' as const) : ('no-effect' as const),
      variants: own.map(({ variant }) => variant),
    }));
    return { name, link, story: base, text: describeCoverage({ name, cells, notBuilt }), notBuilt, cells };
  });
  return sets.length ? sets.sort((a, b) => a.story.localeCompare(b.story, 'en')) : undefined;
}

/** The fewest values that some cells of a set have and no other rendered cell has. Undefined if there are none. */
export function axisOf(ids: Set<string>, cells: SetCell[]): string[] | undefined {
  const pairsOf = ({ values }: SetCell): string[] => Object.entries(values).map((pair) => pair.join('='));
  const [first, ...members] = cells.filter(({ rung }) => rung && ids.has(rung));
  if (!first || !members.length) return undefined;
  const others = cells.filter(({ rung }) => rung && !ids.has(rung)).map(pairsOf);
  const isExact = (values: string[]): boolean => !others.some((own) => values.every((value) => own.includes(value)));
  const shared = pairsOf(first).filter((value) => members.every((cell) => pairsOf(cell).includes(value)));
  if (!isExact(shared)) return undefined;
  return shared.reduce((kept, value) => {
    const without = kept.filter((other) => other !== value);
    return isExact(without) ? without : kept;
  }, shared);
}
