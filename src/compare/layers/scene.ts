import { alphaOf, faded, stack } from '../../model/colour';
import {
  apart,
  area,
  bottom,
  grow,
  holds,
  intersect,
  move,
  overlaps,
  right,
  type Box,
  type Point,
  type Size,
} from '../../model/geometry';
import { groupBy } from '../../model/group';
import type { Gradient, Paint, Shadow } from '../../model/shape';
import { bandsOf, flatten, softShadows, type Band, type Sides } from '../bands';
import { SCENE, VALUE } from '../limits';
import { sameColour } from './values';

/** What one layer or one element paints in a box. */
export interface Coded<Owner> {
  owner: Owner;
  box: Box;
  paint: Paint;
  opacity: number;
  /** Of a design's stroke; undefined in a page. */
  outset?: number;
}

/** All that is painted in one box, in one form however it was coded. Colours have their owner's opacity in them. */
export interface Surface<Owner> {
  parts: [Coded<Owner>, ...Coded<Owner>[]];
  box: Box;
  fill?: string;
  gradient?: Gradient;
  /** It has a gradient or a picture. */
  image: boolean;
  sides: Sides;
  unevenStroke: boolean;
  /** Its own corners, and those that it has if the box around it clips it. */
  radii: number[];
  clippedRadii: number[];
  shadows: Shadow[];
  /** The shadows of an unfilled box around it, which Figma and `drop-shadow` cast from what the box holds. */
  groupShadows: Shadow[];
  /** The opaque colour behind it, and the one that it comes to. Undefined over a picture. */
  behind?: string;
  colour?: string;
}

export interface Scene<Owner> {
  surfaces: Surface<Owner>[];
  backdrop: string;
}

/** A band or a thin box, which can stand for each other. */
export interface Line<Owner> {
  box: Box;
  band: Band;
  surface: Surface<Owner>;
}

const CLEAR = '#00000000';

export const isThin = ({ width, height }: Size): boolean =>
  Math.min(width, height) <= SCENE.thin && Math.max(width, height) > 2 * SCENE.thin;

const cornersOf = (box: Box): Point[] => [
  box,
  { x: right(box), y: box.y },
  { x: right(box), y: bottom(box) },
  { x: box.x, y: bottom(box) },
];

/** The strip of a side: top, right, bottom or left. */
export function sideOf(box: Box, side: number, width: number): Box {
  const strip = side % 2 ? { ...box, width } : { ...box, height: width };
  return move(strip, side === 1 ? box.width - width : 0, side === 2 ? box.height - width : 0);
}

const borderOf = ({ parts }: Surface<unknown>): number =>
  Math.max(0, ...parts.flatMap(({ paint }) => paint.strokes ?? []).map((stroke) => stroke?.width ?? 0));

/** A surface of one part. A thin one is a line, whether a fill or a border draws it. */
export function surfaceOf<Owner>(part: Coded<Owner>, behind: string | undefined): Surface<Owner> {
  const { box, paint, opacity, outset } = part;
  const fade = <Painted extends { colour: string }>(one: Painted): Painted => ({
    ...one,
    colour: faded(one.colour, opacity),
  });
  const bands = bandsOf(paint, outset).map((side) => side.map(fade));
  const own = paint.fill && faded(paint.fill, opacity);
  const drawn = isThin(box) && !own ? bands.flat().find(({ via }) => via === 'border') : undefined;
  const fill = own ?? drawn?.colour;
  const radii = paint.radii ?? [0, 0, 0, 0];
  return {
    parts: [part],
    box,
    fill,
    behind,
    colour: paint.image ? undefined : !fill ? behind : alphaOf(fill) === 1 ? fill : behind && stack(fill, behind),
    gradient: paint.gradient && { ...paint.gradient, stops: paint.gradient.stops.map(fade) },
    image: !!paint.image,
    sides: drawn ? [[], [], [], []] : bands,
    unevenStroke: !!paint.unevenStroke,
    radii,
    clippedRadii: radii,
    shadows: softShadows(paint).map(fade),
    groupShadows: [],
  };
}

/** Adds the bands of a box that lies `insets` inside each side of `surface`. */
export function addBands(surface: Surface<unknown>, sides: Sides, insets: number[]): void {
  surface.sides = surface.sides.map((own, side) =>
    flatten([...own, ...(sides[side] ?? []).map((band) => ({ ...band, start: band.start + (insets[side] ?? 0) }))]),
  );
}

export const insetsOf = (outer: Box, inner: Box): number[] => [
  inner.y - outer.y,
  right(outer) - right(inner),
  bottom(outer) - bottom(inner),
  inner.x - outer.x,
];

function merge<Owner>(under: Surface<Owner>, top: Surface<Owner>): void {
  const covers = top.fill && alphaOf(top.fill) === 1;
  addBands(under, top.sides, insetsOf(under.box, top.box));
  under.parts.push(...top.parts);
  under.fill = top.fill && under.fill ? stack(top.fill, under.fill) : (top.fill ?? under.fill);
  under.gradient = top.image || top.fill ? (under.image && !covers ? undefined : top.gradient) : under.gradient;
  under.image = top.image || (under.image && !covers);
  under.colour = top.colour;
  under.unevenStroke ||= top.unevenStroke;
  under.shadows.push(...top.shadows);
  under.radii = under.radii.map((radius, corner) => Math.max(radius, top.radii[corner] ?? 0));
  under.clippedRadii = under.clippedRadii.map((radius, corner) => Math.max(radius, top.radii[corner] ?? 0));
}

/** Whether its shadows are those of a box, and not of whatever it holds. */
export const castsOwnShadow = ({ fill, image, sides }: Surface<unknown>): boolean =>
  !!fill || image || sides.every((bands) => bands.length);

/** The normaliser of both the design and the page. `parts` are in paint order. */
export function sceneOf<Owner>(parts: Coded<Owner>[], backdrop: string): Scene<Owner> {
  const surfaces: Surface<Owner>[] = [];
  for (const part of parts) {
    const under = surfaces.findLast((other) => holds(other.box, part.box));
    const surface = surfaceOf(part, under ? under.colour : backdrop);
    const border = under ? borderOf(under) : 0;
    if (under && !isThin(part.box) && apart(under.box, part.box) <= SCENE.coincident + 4 * border) {
      merge(under, surface);
      continue;
    }
    surfaces.push(surface);
    if (!under) continue;
    surface.groupShadows = castsOwnShadow(under) ? [] : [...under.groupShadows, ...under.shadows];
    surface.clippedRadii = cornersOf(part.box).map(({ x, y }, at) => {
      const outer = cornersOf(under.box)[at] ?? under.box;
      const isShared = Math.abs(outer.x - x) + Math.abs(outer.y - y) <= SCENE.coincident / 2 + 2 * border;
      return Math.max(surface.radii[at] ?? 0, isShared ? (under.clippedRadii[at] ?? 0) : 0);
    });
  }
  return { surfaces, backdrop };
}

/** A side's bands as they show: on what they lie on, with the room between them, and without those that cannot be seen. */
export function visibleBands({ sides, colour, behind }: Surface<unknown>, side: number): Band[] {
  const own = sides[side] ?? [];
  const [first, last] = [own[0], own.at(-1)];
  if (!first || !last) return [];
  const [from, to] = [Math.min(0, first.start), Math.max(0, last.start + last.width)];
  // A see-through stroke that is centred on the edge is still one stroke.
  const isCentred = own.length === 1 && from < 0 && to > 0;
  const shown = flatten([
    { start: from, width: -from, colour: (isCentred ? colour : behind) ?? CLEAR, via: first.via },
    { start: 0, width: to, colour: colour ?? CLEAR, via: last.via },
    ...own,
  ]);
  const isLike = (band: Band | undefined, ground: string | undefined): boolean =>
    !!band && sameColour(band.colour, ground ?? CLEAR);
  while (isLike(shown[0], behind) && ((shown[0]?.start ?? 0) < 0 || isLike(shown[0], colour))) shown.shift();
  while (isLike(shown.at(-1), colour) && ((shown.at(-1)?.start ?? 0) >= 0 || isLike(shown.at(-1), behind))) shown.pop();
  return shown;
}

export const showsFill = ({ image, fill, colour, behind }: Surface<unknown>): boolean =>
  image || (!!fill && alphaOf(fill) > VALUE.alpha && !(colour && behind && sameColour(colour, behind)));

export const isVisible = (surface: Surface<unknown>): boolean =>
  showsFill(surface) ||
  surface.unevenStroke ||
  (surface.shadows.length > 0 && castsOwnShadow(surface)) ||
  [0, 1, 2, 3].some((side) => visibleBands(surface, side).length);

/** Whether it shows only lines along some of its sides, so that its box says nothing. */
export const isOnlyLines = (surface: Surface<unknown>): boolean =>
  isThin(surface.box) ||
  (!showsFill(surface) &&
    !surface.shadows.length &&
    !surface.unevenStroke &&
    surface.sides.some((bands) => !bands.length));

export function linesOf<Owner>(surface: Surface<Owner>): Line<Owner>[] {
  const { box, fill, colour, parts } = surface;
  if (isThin(box) && fill && showsFill(surface)) {
    const dashed = parts[0].paint.strokes?.some((stroke) => stroke?.dashed) || undefined;
    const width = Math.min(box.width, box.height);
    return [{ box, surface, band: { start: 0, width, colour: colour ?? fill, dashed, via: 'border' } }];
  }
  return [0, 1, 2, 3].flatMap((side) =>
    visibleBands(surface, side).map((band) => ({
      box: sideOf(grow(box, -band.start), side, band.width),
      band,
      surface,
    })),
  );
}

/** A line that runs along most of `strip`, alone or with others of its colour, as the borders of a table's cells do. */
export function lineAlong<Owner>(lines: Line<Owner>[], strip: Box): Line<Owner> | undefined {
  const [axis, side] = strip.width > strip.height ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const reach = grow(strip, SCENE.lineReach);
  const along = lines
    .filter(({ box }) => box.width > box.height === (side === 'width') && overlaps(reach, box))
    .map((line) => ({ line, part: intersect(reach, line.box) }));
  const runsAlong = (some: typeof along): boolean => {
    let [covered, end] = [0, -Infinity];
    for (const { part } of some.toSorted((a, b) => a.part[axis] - b.part[axis])) {
      covered += Math.max(0, part[axis] + part[side] - Math.max(end, part[axis]));
      end = Math.max(end, part[axis] + part[side]);
    }
    return covered >= strip[side] * SCENE.most;
  };
  const groups = [...along.map((one) => [one]), ...groupBy(along, ({ line }) => [line.band.colour]).values()];
  return groups.find(runsAlong)?.[0]?.line;
}

/** Whether surfaces of one colour cover most of `box` between them. */
export function isCoveredIn(
  { surfaces }: Scene<unknown>,
  box: Box,
  colour: string | undefined,
  but?: unknown,
): boolean {
  const like = surfaces.filter((one) => one !== but && one.fill && colour && one.colour === colour);
  return like.reduce((sum, one) => sum + area(intersect(one.box, box)), 0) >= area(box) * SCENE.most;
}

/** For each side, whether it runs on into a neighbour of its own colour, so that no edge shows. */
export function hiddenSides(scene: Scene<unknown>, surface: Surface<unknown>): boolean[] {
  const neighbours = { ...scene, surfaces: scene.surfaces.filter(({ box }) => !holds(box, surface.box)) };
  return [0, 1, 2, 3].map((side) => {
    const strip = sideOf(grow(surface.box, 1), side, 1);
    const beside =
      side % 2
        ? { ...strip, y: surface.box.y, height: surface.box.height }
        : { ...strip, x: surface.box.x, width: surface.box.width };
    return !surface.sides[side]?.length && isCoveredIn(neighbours, beside, surface.colour, surface);
  });
}
