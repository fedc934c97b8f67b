import type { Change } from '../../src/model/change';
import { area } from '../../src/model/geometry';
import type { Cause, RungResult } from '../../src/model/verdict';

/** In CSS pixels. A change of this size is plain to see, and a larger one no plainer. */
const PLAIN_AREA = 120 * 40;

export interface Example {
  rung: RungResult;
  change?: Change;
}

const sizeOf = ({ rung, change }: Example): number =>
  change ? Math.min(PLAIN_AREA, area(change.region) / (rung.capture?.scale ?? 1) ** 2) : 0;

/** Every rung of a cause, the plainest first, with those that are unlike any before them at the front. */
export function examplesOf({ id, rungs: ids }: Cause, byId: Map<string, RungResult>): Example[] {
  const all = ids.flatMap((one): Example[] => {
    const rung = byId.get(one);
    const own = rung?.changes.filter(({ cause }) => cause === id) ?? [];
    return rung ? [{ rung, change: own.toSorted((a, b) => area(b.region) - area(a.region))[0] }] : [];
  });
  const clutter = ({ rung }: Example): number => Number(!rung.explained) * 100 + (rung.causes?.length ?? 0);
  const seen = new Set<string>();
  const isFirst = (trait: string): number => Number(!seen.has(trait) && !!seen.add(trait));
  return all
    .sort(
      (a, b) =>
        Number(!a.rung.explained) - Number(!b.rung.explained) || sizeOf(b) - sizeOf(a) || clutter(a) - clutter(b),
    )
    .map((example) => {
      const { rung, change } = example;
      const traits = [`component ${rung.base.split('--')[0]}`, `property ${change?.property}`, `mode ${rung.mode}`];
      return { example, novelty: traits.reduce((sum, trait) => sum + isFirst(trait), 0) };
    })
    .sort((a, b) => b.novelty - a.novelty)
    .map(({ example }) => example);
}

/** The changes of a rung that none of the run's causes accounts for. */
export const ownChanges = ({ changes }: RungResult): Change[] => changes.filter(({ cause }) => !cause);
