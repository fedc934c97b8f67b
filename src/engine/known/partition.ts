import { isSameMark } from '../../compare/same-mark';
import { isSameCause, sameFrom } from '../../model/cause';
import type { ChangeValues } from '../../model/change';
import { withoutSpaces } from '../../model/text';
import type { Known, KnownDifference, ListedDifference, Listing, Mark } from '../../model/known';
import { shortHash } from '../../model/selection';

export interface Partition {
  known: (Entry & { difference: ListedDifference })[];
  unknown: ListedDifference[];
  /** The keys of what was found of the records. */
  found: string[];
}

/** Names one difference of a record, or a whole cause. It does not move when others are pruned. */
export const keyOfEntry = ({ path, cause, differences }: Known, entry: KnownDifference): string => {
  const twins = differences.filter((other) => JSON.stringify(other) === JSON.stringify(entry));
  return shortHash(cause ? path : [path, entry, twins.indexOf(entry)], 12);
};

/** A layer outlasts the classes of its element. */
export function hasSameValues(a: ChangeValues, b: ChangeValues): boolean {
  const keyOf = ({ kind, layer, element, label, property, to, offset }: ChangeValues): string =>
    JSON.stringify([kind, layer ?? element, label && withoutSpaces(label), property, to, offset?.x, offset?.y]);
  return keyOf(a) === keyOf(b) && sameFrom(a, b);
}

interface Entry {
  record: Known;
  entry: KnownDifference;
}

/** Sorts a capture's differences by whether a record agrees them. One of a rung's own entries excuses one difference. */
export async function partition(
  { differences, against, reference }: Pick<Listing, 'differences' | 'against' | 'reference'>,
  records: Known[],
): Promise<Partition> {
  const entries = records
    .filter((record) => record.against === against)
    .flatMap((record) => record.differences.map((entry) => ({ record, entry })));
  const own = entries.filter(({ record }) => !record.cause);
  const values = own.filter(({ entry }) => entry.hasValues);
  const marks = own.flatMap((one) => one.entry.marks.map((mark) => ({ ...one, mark })));

  const takeValue = ({ change }: ListedDifference): Entry | undefined => {
    const at = values.findIndex(({ entry }) => hasSameValues(change, entry));
    return at < 0 ? undefined : values.splice(at, 1)[0];
  };
  const takeMark = async (now: Mark): Promise<Entry | undefined> => {
    for (const [at, { record, mark }] of marks.entries())
      if (
        await isSameMark(now, mark, { isExact: against === 'baseline', isNewReference: record.reference !== reference })
      )
        return marks.splice(at, 1)[0];
    return undefined;
  };
  const agreeing = async (difference: ListedDifference): Promise<(Entry | undefined)[]> => {
    const taken = difference.hasValues ? [takeValue(difference)] : [];
    for (const mark of difference.marks) taken.push(await takeMark(mark));
    const causes = entries.filter(
      ({ record, entry }) => record.cause && difference.hasValues && isSameCause(difference.change, entry),
    );
    return causes.length ? [...(taken.every(Boolean) ? taken : []), ...causes] : taken;
  };

  const result: Partition = { known: [], unknown: [], found: [] };
  for (const difference of differences) {
    const taken = await agreeing(difference);
    const agreed = taken.filter((one) => one !== undefined);
    result.found.push(...agreed.map(({ record, entry }) => keyOfEntry(record, entry)));
    if (agreed[0] && agreed.length === taken.length) result.known.push({ ...agreed[0], difference });
    else result.unknown.push(difference);
  }
  // What has neither values nor marks only describes the marks of others.
  const hasUnknownMarks = result.unknown.some((difference) => difference.marks.length);
  if (result.known.length && !hasUnknownMarks) result.unknown = result.unknown.filter(({ hasValues }) => hasValues);
  return { ...result, found: [...new Set(result.found)] };
}
