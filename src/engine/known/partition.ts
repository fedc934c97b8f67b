import { isSameMark } from '../../compare/same-mark';
import { isSameCause, sameFrom } from '../../model/cause';
import { changeOf, type ChangeValues } from '../../model/change';
import type { Known, KnownDifference, ListedDifference, Listing, Mark, Patch } from '../../model/known';
import { shortHash } from '../../model/selection';
import { withoutSpaces } from '../../model/text';
import { isSamePlace } from './place';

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

export function hasSameValues(a: ChangeValues, b: ChangeValues): boolean {
  const keyOf = ({ kind, property, to, offset }: ChangeValues): string =>
    JSON.stringify([kind, property, to, offset?.x, offset?.y]);
  return keyOf(a) === keyOf(b) && sameFrom(a, b);
}

/** A layer is its own place. A box is one only in the reference that it was recorded in, and else a name must do. */
function isInPlace(
  { change, place, patches }: ListedDifference,
  entry: KnownDifference,
  isNewReference: boolean,
): boolean {
  const [now, then] = [place, entry.place];
  if (now?.nth !== undefined && then?.nth !== undefined) return change.layer === entry.layer && now.nth === then.nth;
  if (now && then && !isNewReference) return isSamePlace(now.box, then.box);
  const nameOf = ({ layer, element, label }: ChangeValues, [patch]: Patch[]): string =>
    JSON.stringify([layer ?? element, label && withoutSpaces(label), patch?.nth]);
  return nameOf(change, patches) === nameOf(entry, entry.patches);
}

function isMarkInPlace(now: Mark, known: Mark, isNewReference: boolean): boolean {
  if ('at' in now && 'at' in known && now.at && known.at && !isNewReference) return isSamePlace(now.at, known.at);
  return now.kind !== 'gap' || known.kind !== 'gap' || now.between === known.between;
}

/** In a capture that a cause was agreed in, its element may have any name. */
function isOfCause(change: ChangeValues, { record, entry }: Entry, capture: string): boolean {
  const wasSeen = record.captures?.some((start) => capture.startsWith(start));
  return !!record.cause && isSameCause(wasSeen ? { ...change, element: entry.element } : change, entry);
}

/** Its values are agreed and its look is not, so only that is new. */
const asLook = ({ change, ...rest }: ListedDifference): ListedDifference => ({
  ...rest,
  change: changeOf({
    kind: 'shape',
    element: change.element,
    label: change.label,
    layer: change.layer,
    region: change.region,
  }),
  hasValues: false,
  patches: [],
});

interface Entry {
  record: Known;
  entry: KnownDifference;
}

/** Sorts a capture's differences by whether a record agrees them. One of a rung's own entries excuses one difference. */
export async function partition(
  { differences, against, reference, capture }: Pick<Listing, 'differences' | 'against' | 'reference' | 'capture'>,
  records: Known[],
): Promise<Partition> {
  const entries = records
    .filter((record) => record.against === against)
    .flatMap((record) => record.differences.map((entry) => ({ record, entry })));
  const own = entries.filter(({ record }) => !record.cause);
  const values = own.filter(({ entry }) => entry.hasValues);
  const marks = own.flatMap((one) => one.entry.marks.map((mark) => ({ ...one, mark })));

  const takeValue = (now: ListedDifference): Entry | undefined => {
    const at = values.findIndex(
      ({ record, entry }) => hasSameValues(now.change, entry) && isInPlace(now, entry, record.reference !== reference),
    );
    return at < 0 ? undefined : values.splice(at, 1)[0];
  };
  const takeMark = async (now: Mark): Promise<Entry | undefined> => {
    for (const [at, { record, mark }] of marks.entries()) {
      const rule = { isExact: against === 'baseline', isNewReference: record.reference !== reference };
      if (isMarkInPlace(now, mark, rule.isNewReference) && (await isSameMark(now, mark, rule)))
        return marks.splice(at, 1)[0];
    }
    return undefined;
  };
  const agreeing = async (difference: ListedDifference): Promise<(Entry | undefined)[]> => {
    const taken = difference.hasValues ? [takeValue(difference)] : [];
    for (const mark of difference.marks) taken.push(await takeMark(mark));
    const causes = entries.filter((one) => difference.hasValues && isOfCause(difference.change, one, capture));
    return causes.length ? [...(taken.every(Boolean) ? taken : []), ...causes] : taken;
  };

  const result: Partition = { known: [], unknown: [], found: [] };
  for (const difference of differences) {
    const taken = await agreeing(difference);
    const agreed = taken.filter((one) => one !== undefined);
    result.found.push(...agreed.map(({ record, entry }) => keyOfEntry(record, entry)));
    if (agreed[0] && agreed.length === taken.length) result.known.push({ ...agreed[0], difference });
    else result.unknown.push(difference.hasValues && taken[0] ? asLook(difference) : difference);
  }
  // What has neither values nor marks only describes the marks of others.
  const hasUnknownMarks = result.unknown.some((difference) => difference.marks.length);
  if (result.known.length && !hasUnknownMarks) result.unknown = result.unknown.filter(({ hasValues }) => hasValues);
  return { ...result, found: [...new Set(result.found)] };
}
