import type { Change } from '../../src/model/change';
import { area } from '../../src/model/geometry';
import type { Cause, RungResult } from '../../src/model/verdict';

/** In CSS pixels. A change of this size is plain to see, and a larger one no plainer. */
const PLAIN_AREA = 120 * 40;

export const FIRST_EXAMPLES = 3;

export interface Example {
  rung: RungResult;
  change?: Change;
}

const sizeOf = ({ rung, change }: Example): number =>
  change ? Math.min(PLAIN_AREA, area(change.region) / (rung.capture?.scale ?? 1) ** 2) : 0;

/** A change that is too small to see is no example of anything. */
const traitsOf = (example: Example): string[] =>
  sizeOf(example) < PLAIN_AREA / 10
    ? []
    : [
        `component ${example.rung.base.split('--')[0]}`,
        `property ${example.change?.property}`,
        `page ${example.rung.capture?.background}`,
      ];

/** Every rung of a cause: a few that are unlike each other, and then the plainest first. */
export function examplesOf({ id, rungs: ids }: Cause, byId: Map<string, RungResult>): Example[] {
  const all = ids.flatMap((one): Example[] => {
    const rung = byId.get(one);
    const own = rung?.changes.filter(({ cause }) => cause === id) ?? [];
    return rung ? [{ rung, change: own.toSorted((a, b) => area(b.region) - area(a.region))[0] }] : [];
  });
  const rest = all.sort((a, b) => Number(!a.rung.explained) - Number(!b.rung.explained) || sizeOf(b) - sizeOf(a));
  const [first, seen] = [[] as Example[], new Set<string>()];
  const novelty = (example: Example): number => traitsOf(example).filter((trait) => !seen.has(trait)).length;
  while (rest.length && first.length < FIRST_EXAMPLES) {
    const next = rest.reduce((best, one) => (novelty(one) > novelty(best) ? one : best));
    first.push(...rest.splice(rest.indexOf(next), 1));
    for (const trait of traitsOf(next)) seen.add(trait);
  }
  return [...first, ...rest];
}

/** The changes of a rung that none of the run's causes accounts for. */
export const ownChanges = ({ changes }: RungResult): Change[] => changes.filter(({ cause }) => !cause);
