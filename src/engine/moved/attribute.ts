import { sameFrom } from '../../model/cause';
import { changeValues, type Change } from '../../model/change';
import { area, grow, intersect, overlaps, type Box } from '../../model/geometry';
import type { Known, ListedDifference } from '../../model/known';
import { keyOfEntry, partition } from '../known/partition';

/** Differences with their places in CSS pixels from the component's corner, which holds across two framings. */
export interface Placed {
  differences: ListedDifference[];
  placeOf(region: Box): Box;
}

/** How the page stands to one earlier design. */
export interface Earlier {
  replacedAt: string;
  /** Undefined if the two could not be compared. */
  found?: Placed;
  /** Whether today's design differs from it in a region of the capture. Undefined if that cannot be told. */
  hasChanged(region: Box): boolean | undefined;
}

/** What one earlier design says of one difference from today's. */
type Standing = { is: 'followed' | 'as-today' | 'unknown' } | { is: 'another'; was?: string };

/** CSS pixels by which two readings of one place may lie apart. */
const SLACK = 2;

const SIDES: Record<string, string[]> = {
  inline: ['left', 'right'],
  block: ['top', 'bottom'],
  ...Object.fromEntries(['left', 'right', 'top', 'bottom'].map((side) => [side, [side]])),
};

/** Whether two properties set one value, as `padding-inline` and `padding-left` do. */
function setSame(a: string, b: string): boolean {
  const [one = [], other = []] = [a, b].map((property) => property.split('-'));
  const sidesOf = (words: string[]): string[] => words.flatMap((word) => SIDES[word] ?? []);
  const restOf = (words: string[]): string => `${words.filter((word) => !SIDES[word]).join('-')}-`;
  const isShorthand = (short: string, long: string): boolean => long.startsWith(short) && !/radius/.test(long);
  const [own, rest] = [restOf(one), restOf(other)];
  if (own !== rest && !isShorthand(own, rest) && !isShorthand(rest, own)) return false;
  const sides = sidesOf(other);
  return !sides.length || !sidesOf(one).length || sidesOf(one).some((side) => sides.includes(side));
}

/** Pixels show room, and not which property makes it; and one font's size can pass for another's spacing. */
const familyOf = (property: string | null): string | null =>
  /^(padding|margin|.*gap|width|height|line-height)/.test(property ?? '')
    ? 'room'
    : /^(font|letter)/.test(property ?? '')
      ? 'type'
      : property;

const isSameSubject = (a: Change, b: Change): boolean =>
  a.element === b.element && (a.label === b.label || !a.label || !b.label);
const isStray = ({ change: { kind } }: ListedDifference): boolean => kind === 'extra' || kind === 'missing';
const isRead = ({ hasValues, change }: ListedDifference): boolean => hasValues && !change.estimated;

/** `rivals` differ from the earlier design and not from today's. `near` are those of them in the same place. */
function standingOf(now: ListedDifference, near: ListedDifference[], hasChanged: boolean | undefined): Standing {
  const { change } = now;
  const rival = near.find(
    ({ hasValues, change: other }) =>
      hasValues &&
      now.hasValues &&
      other.kind === change.kind &&
      isSameSubject(change, other) &&
      setSame(change.property ?? '', other.property ?? ''),
  )?.change;
  if (rival && (sameFrom(rival, change) || (change.estimated && hasChanged === false))) return { is: 'as-today' };
  if (rival) return { is: 'another', was: rival.from ?? undefined };
  if (!isRead(now) && hasChanged === false) return { is: 'as-today' };
  if (near.some(isStray)) return { is: 'another' };

  // What was not read from both sides may be this very difference under another name.
  const mayBeSame = near.filter((other) => {
    if (isRead(now) || isRead(other)) return false;
    return !now.hasValues || !other.hasValues || familyOf(other.change.property) === familyOf(change.property);
  });
  if (!mayBeSame.length) return { is: 'followed' };
  return { is: hasChanged && !now.hasValues && mayBeSame.every(({ hasValues }) => !hasValues) ? 'another' : 'unknown' };
}

/** The earlier differences as a record of known ones, so that the same rule tells which the page still has. */
const asRecord = (differences: ListedDifference[]): Known => ({
  ...{ version: 1, path: '', todo: false, reason: '', by: '', at: '', against: 'design' },
  differences: differences.map(({ change, ...evidence }) => ({ ...changeValues.parse(change), text: '', ...evidence })),
});

async function standingsBy(now: Placed, { found, hasChanged }: Earlier): Promise<Standing[]> {
  if (!found) return now.differences.map(() => ({ is: 'unknown' }));
  const record = asRecord(found.differences);
  const sorted = await partition({ differences: now.differences, against: 'design', reference: '', capture: '' }, [
    record,
  ]);
  const same = new Set(sorted.known.map(({ difference }) => difference));
  const rivals = found.differences.filter((_, at) => {
    const entry = record.differences[at];
    return entry && !sorted.found.includes(keyOfEntry(record, entry));
  });
  return now.differences.map((difference) => {
    if (same.has(difference)) return { is: 'as-today' };
    const { change } = difference;
    const place = grow(now.placeOf(change.region), SLACK);
    const near = rivals.filter((other) => {
      const there = grow(found.placeOf(other.change.region), SLACK);
      if (isStray(other)) return area(intersect(place, there)) > area(place) / 2;
      return overlaps(place, there) || (other.change.layer !== undefined && other.change.layer === change.layer);
    });
    return standingOf(difference, near, hasChanged(change.region));
  });
}

/** Who moved, for each difference from today's design. `earlier` has the newest first, and is all there was if `isWhole`. */
export async function attribute(
  now: Placed,
  earlier: Earlier[],
  isWhole: boolean,
): Promise<Pick<Change, 'moved' | 'designChange'>[]> {
  const byDesign = await Promise.all(earlier.map((one) => standingsBy(now, one)));
  return now.differences.map((_, at) => {
    const all = earlier.map(({ replacedAt }, index) => ({ at: replacedAt, standing: byDesign[index]?.[at] }));
    const followed = all.find(({ standing }) => standing?.is === 'followed');
    if (followed) return { moved: 'design', designChange: { at: followed.at } };
    if (!isWhole || all.some(({ standing }) => standing?.is === 'unknown')) return {};
    const other = all.find(({ standing }) => standing?.is === 'another');
    return other?.standing?.is === 'another'
      ? { moved: 'both', designChange: { at: other.at, was: other.standing.was } }
      : { moved: 'code' };
  });
}
