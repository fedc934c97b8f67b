import type { Change } from '../../src/model/change';
import { area, grow, holds, intersect, overlaps, union, type Box } from '../../src/model/geometry';
import type { RungResult } from '../../src/model/verdict';

/** In CSS pixels: as much of an element's side as shows its spacing or its border, with what lies next to it. */
const SIDE_DEPTH = { spacing: 120, border: 24 };

/** Something to look at, in pixels of the candidate. */
export interface Place {
  box: Box;
  isKnown: boolean;
}

type Styled = Pick<Change, 'property' | 'from' | 'to'>;

const isSpacing = ({ property }: Styled): boolean => /^(padding|margin)/.test(property ?? '');
const isBorder = ({ property }: Styled): boolean => /^border(?!.*radius)/.test(property ?? '');

function sidesIn(shorthand: Change['from']): Record<string, string | undefined> {
  const [top, right = top, bottom = top, left = right] = shorthand?.split(' ') ?? [];
  return { left, right, top, bottom };
}

/** The side that a change is on. A baseline stores only shorthands, where the values tell. */
function sideChanged({ property, from, to }: Styled): string | undefined {
  if (property !== 'padding' && property !== 'margin')
    return /^(?:padding|border|margin)-(left|inline|right|top|block|bottom)/.exec(property ?? '')?.[1];
  const [before, after] = [sidesIn(from), sidesIn(to)];
  const changed = Object.keys(before).filter((side) => before[side] !== after[side]);
  return changed.length <= 2 ? changed[0] : undefined;
}

/** The end of an element that a change is at. A wider padding also moves the far end, where there is nothing to see. */
export function sideOf(change: Styled & Pick<Change, 'region'>, scale: number): Box {
  const { region } = change;
  const side = sideChanged(change) ?? '';
  const depth = SIDE_DEPTH[isBorder(change) ? 'border' : 'spacing'] * scale;
  const width = /left|inline|right/.test(side) ? Math.min(region.width, depth) : region.width;
  const height = /top|block|bottom/.test(side) ? Math.min(region.height, depth) : region.height;
  return {
    x: side === 'right' ? region.x + region.width - width : region.x,
    y: side === 'bottom' ? region.y + region.height - height : region.y,
    width,
    height,
  };
}

/** Where a change shows. A block is far wider than its words, and only they may have changed. */
export function placeOf({ regions, capture }: RungResult, change: Change): Box {
  const side = sideOf(change, capture?.scale ?? 1);
  // The regions inside a box are other changes', or what its spacing has moved.
  if (isSpacing(change) || isBorder(change)) return side;
  return union(regions.map((region) => intersect(region, side))) ?? side;
}

/** What differs in a result, the new before the known. */
export function placesOf(rung: RungResult): Place[] {
  const { changes, known = [], regions } = rung;
  const ofChanges = (some: Change[], isKnown: boolean): Place[] =>
    some.map((change) => ({ box: placeOf(rung, change), isKnown }));
  const unnamed = regions.filter((region) => ![...changes, ...known].some((one) => overlaps(one.region, region)));
  // All that is new has a change, so beside known differences the rest is what those have moved.
  const all = [
    ...ofChanges(changes, false),
    ...ofChanges(known, true),
    ...unnamed.map((box) => ({ box, isKnown: known.length > 0 })),
  ].filter(({ box }) => area(box));
  const isSame = (a: Box, b: Box): boolean => holds(a, b) && holds(b, a);
  return all.filter(({ box }, at) => !all.slice(0, at).some((other) => isSame(other.box, box)));
}

/** Where the new differences lie, and the known ones that lie within those, as a pill does in a header with a new border. */
export interface Areas {
  fresh: Box[];
  known: Box[];
}

/** Undefined if nothing is known. */
export function areasOf({ changes, known }: RungResult): Areas | undefined {
  const inside = known?.filter(({ region }) => !changes.some((change) => holds(region, change.region)));
  const boxesOf = (some: Change[]): Box[] => some.map(({ region }) => grow(region, 2));
  return inside && { fresh: boxesOf(changes), known: boxesOf(inside) };
}
