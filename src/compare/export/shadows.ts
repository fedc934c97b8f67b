import { edgesOf, mapEdges } from '../../model/edges';
import { fromEdges, snap, type Box } from '../../model/geometry';
import { softShadows } from '../bands';
import { EXPORT } from '../limits';
import type { Side } from '../spacing';
import { profileAcross, straightPart, type Pair, type Profile } from './find-edges';
import { outlineFor, type Located } from './locate';

/** CSS pixels beyond a box in which its shadow is read. A wider one is still darkest there. */
const REACH = 24;
/** Levels in one CSS pixel by which a shadow fades at most. A steeper step is a neighbour's edge. */
const STEEPEST = 14;

/** Pixels within which an edge lies on the pixel grid. */
const ON_GRID = 0.1;

/** The brightness from an edge outwards. */
function outwards(profile: Profile, side: Side): number[] {
  const levels = Array.from(
    { length: profile.length / 3 },
    (_, at) => ((profile[at * 3] ?? 0) + (profile[at * 3 + 1] ?? 0) + (profile[at * 3 + 2] ?? 0)) / 3,
  );
  return side < 2 ? levels.reverse() : levels;
}

/** How far a profile runs before it meets something else: it steps, or turns back. */
function freeLength(levels: number[], scale: number): number {
  let [low, high] = [levels[0] ?? 0, levels[0] ?? 0];
  const end = levels.findIndex((level, at) => {
    [low, high] = [Math.min(low, level), Math.max(high, level)];
    const turnsBack =
      Math.min(high - level, level - low) > EXPORT.fill ||
      Math.min(high - (levels[0] ?? 0), (levels[0] ?? 0) - low) > EXPORT.fill;
    return turnsBack || Math.abs(level - (levels[at - 1] ?? level)) > STEEPEST / scale;
  });
  // The step's own anti-aliasing, and the two layouts' rounding.
  return end < 0 ? levels.length : Math.max(0, end - Math.ceil(2 * scale));
}

/** The most by which two fades differ, for the length of a CSS pixel, beyond what a shift of one pixel would give. */
function fadeDifference(built: number[], design: number[], hasShadow: boolean, scale: number): number {
  const length = Math.min(freeLength(built, scale), freeLength(design, scale));
  const beyond = (own: number[], other: number[], at: number): number => {
    const [first = 0, second = first] = other;
    const near = at ? other.slice(at - 1, at + 2) : [2 * first - second, second];
    return Math.max(0, Math.min(...near) - (own[at] ?? 0), (own[at] ?? 0) - Math.max(...near));
  };
  const amounts = Array.from({ length }, (_, at) => Math.max(beyond(built, design, at), beyond(design, built, at)));
  const run = Math.ceil(scale);
  const held = amounts.map((_, at) => (at + run <= length ? Math.min(...amounts.slice(at, at + run)) : 0));
  // A shadow fades, where another ground differs by as much at the far end.
  const differences = built.slice(0, length).map((level, at) => Math.abs(level - (design[at] ?? level)));
  const fading = Math.min(Math.max(...held), Math.max(...differences) - (differences.at(-1) ?? 0));
  // What fades beside a box with no shadow is its ground, which two renderers may grade differently.
  const ground = hasShadow ? 0 : Math.max(...built.slice(0, length)) - Math.min(...built.slice(0, length));
  return length ? fading - ground : 0;
}

/** For each side of a box, by how many levels what fades away from it differs. A median along the side has no grain. */
export function shadowDifferences({ built, design, scale }: Pair, located: Located): number[] {
  const { box, radii, strokeWidth } = outlineFor(located, scale);
  const { offsets } = located;
  const length = Math.round(REACH * scale);
  return mapEdges((side) => {
    const axis = side % 2 ? 'y' : 'x';
    // A stroke may be centred in the design, and an edge between two pixels inks both.
    const isOnGrid = located.found[side] && Math.abs(offsets[side] - Math.round(offsets[side])) < ON_GRID;
    const skip = Math.ceil(strokeWidth && scale) + Number(!isOnGrid);
    const start = Math.round(edgesOf(box)[side]) + (side < 2 ? -skip - length : skip);
    const [from, to] = straightPart(box, axis, Math.max(...radii));
    const along: [number, number] =
      axis === 'x' ? [from + offsets[1], to + offsets[3]] : [from + offsets[0], to + offsets[2]];
    const own = profileAcross(built, axis, start, length, [from, to]);
    const wanted = profileAcross(design, axis, start + Math.round(offsets[side]), length, along);
    return fadeDifference(
      outwards(own, side),
      outwards(wanted, side),
      softShadows(located.shape.paint).length > 0,
      scale,
    );
  });
}

/** The area beside some sides of a box that a shadow is read in. */
export function besideSides({ box }: Located, sides: boolean[], scale: number): Box {
  const [left, top, toX, toY] = mapEdges(
    (side) => edgesOf(box)[side] + (sides[side] ? (side < 2 ? -REACH : REACH) * scale : 0),
  );
  return snap(fromEdges(left, top, toX, toY));
}
