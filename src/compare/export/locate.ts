import { area, bottom, grow, intersect, move, right, snap, type Box, type Point } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import type { Edges, Shape } from '../../model/shape';
import { bandsOf } from '../bands';
import { EXPORT, TEXT } from '../limits';
import type { Side } from '../spacing';
import { findEdge, type Outline, type Pair } from './find-edges';
import { ALIKE, findInk, UNLIKE, type Match, type Search } from './find-ink';
import type { LineReading } from './text';

/** A shape, and where it lies in the design. Boxes and offsets are in image pixels. */
export interface Located {
  shape: Shape;
  box: Box;
  /** The design's edges less the capture's. Those that were not found are where their neighbours suggest. */
  offsets: Edges;
  found: boolean[];
  match?: Match;
  /** Of a line of text. */
  reading?: LineReading;
  /** It has all its layer's values. */
  isSettled?: boolean;
  /** Its pixels are not compared, as its letters may lie elsewhere in the design. */
  isSpared?: boolean;
}

/** An icon has fewer edges than a line of text, so a chance likeness is higher. */
const ICON_UNLIKE = 0.75;
/** CSS pixels. A larger picture is found by its edges. */
const LARGEST_ICON = 96;
/** CSS pixels from which a neighbour's drift says nothing. */
const FAR = 48;

const contains = (outer: Box, inner: Box): boolean => area(intersect(outer, inner)) >= area(inner) * 0.8;
const isBeside = (a: Box, b: Box): boolean =>
  Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y) > Math.min(a.height, b.height) / 2;

/** What came before has drifted, and this has drifted as much and by Figma's roundings in between. */
function expectedAfter(
  last: Located | undefined,
  { shape, box }: Pick<Located, 'shape' | 'box'>,
  scale: number,
): Point {
  const rounded = ({ leeway }: Shape): number => ((leeway.rounded[1] + leeway.rounded[3]) / 2) * scale;
  if (!last) return { x: 0, y: rounded(shape) };
  const x =
    isBeside(last.box, box) && box.x > last.box.x
      ? last.offsets[2]
      : Math.abs(box.x - last.box.x) < 2 * scale
        ? last.offsets[0]
        : 0;
  return { x, y: last.offsets[1] + rounded(shape) - rounded(last.shape) };
}

/** `places` are where it may be expected, the likeliest first. */
function locateInk(search: Search, shape: Shape, box: Box, [expected, other]: [Point, Point?]): Located {
  // An underline lies at another height in the design, and would pull the letters off their place.
  const letters = snap(shape.font?.decoration === 'underline' ? { ...box, height: box.height * TEXT.baseline } : box);
  const fontSize = shape.kind === 'text' ? (shape.font?.size ?? 0) * search.scale : 0;
  const first = findInk(search, letters, expected, fontSize);
  const second = other && first.likeness < ALIKE ? findInk(search, letters, other, fontSize) : first;
  const match = second.likeness >= ALIKE ? second : first;
  const found = match.likeness >= (shape.kind === 'text' ? UNLIKE : ICON_UNLIKE);
  const { x, y, growth } = found ? match : { ...expected, growth: 0 };
  if (found) search.taken.push(move(box, x, y));
  else search.unmatched++;
  return { shape, box, match, offsets: [x, y, x + growth, y], found: [found, found, found, found] };
}

export function outlineFor({ shape: { paint = {} }, box }: Pick<Located, 'shape' | 'box'>, scale: number): Outline {
  const bands = bandsOf(paint).flat();
  return {
    box,
    radii: (paint.radii ?? [0]).map((radius) => radius * scale),
    strokeWidth: Math.max(0, ...bands.map(({ start, width }) => Math.max(-start, start + width))) * scale,
    isDashed: bands.some(({ dashed }) => dashed),
  };
}

const distanceBetween = (a: Box, b: Box): number =>
  Math.max(0, a.x - right(b), b.x - right(a)) + Math.max(0, a.y - bottom(b), b.y - bottom(a));

/** Each edge is expected to have drifted as the nearest thing inside the box has, or else the nearest outside. */
function expectedEdges(
  { shape, box }: Pick<Located, 'shape' | 'box'>,
  known: Located[],
  frame: Located,
  scale: number,
): Edges {
  const inside = known.filter((other) => contains(box, other.box));
  const edges = edgesOf(box);
  return mapEdges((side) => {
    if (Math.abs(edges[side] - edgesOf(frame.box)[side]) <= scale) return frame.offsets[side];
    const apart = (other: Located): number =>
      inside.length ? Math.abs(edges[side] - edgesOf(other.box)[side]) : distanceBetween(box, other.box);
    const nearest = (inside.length ? inside : known).reduce(
      (a, b) => (apart(b) < apart(a) ? b : a),
      inside[0] ?? known[0] ?? frame,
    );
    const from = inside.length || nearest === frame ? side : ((side % 2) as Side);
    const drift = nearest.offsets[from] + (shape.leeway.rounded[side] - nearest.shape.leeway.rounded[from]) * scale;
    // What is far from an edge says little about where it lies across the page.
    return side % 2 === 0 && apart(nearest) > FAR * scale ? 0 : drift;
  });
}

function locateBox(pair: Pair, shape: Shape, box: Box, expected: Edges): Located {
  const outline = outlineFor({ shape, box }, pair.scale);
  const offsets: Edges = [...expected];
  const found = [false, false, false, false];
  for (const side of [1, 3, 0, 2] as const) {
    const offset = findEdge(pair, outline, side, offsets);
    found[side] = offset !== undefined;
    offsets[side] = offset ?? expected[side];
  }
  return { shape, box, offsets, found };
}

/** Whether it was found to start at the design's far edge, which is then what was found. */
const leavesFrame = ({ box, offsets }: Located, frame: Located, scale: number): boolean =>
  box.x + offsets[0] >= right(frame.box) + frame.offsets[2] - scale ||
  box.y + offsets[1] >= bottom(frame.box) + frame.offsets[3] - scale;

/**
 * Finds each shape in the design: text and icons first, as they are unlike anything else, then the boxes around them.
 * Undefined if the design shows something else, where every search would go its full length.
 */
export function locateShapes(
  pair: Pair,
  search: Search,
  shapes: Pick<Located, 'shape' | 'box'>[],
  frame: Located,
): Located[] | undefined {
  const located = new Map<Shape, Located>();
  const known: Located[] = [];
  // A picture is found by its edges: its content may be flat, or scaled to fit. So is a slider, however thin.
  const isInk = ({ shape, box }: Pick<Located, 'shape' | 'box'>): boolean =>
    shape.kind === 'text' ||
    (shape.kind === 'graphic' &&
      (!!shape.colours || (shape.unread ? Math.max : Math.min)(box.width, box.height) < LARGEST_ICON * pair.scale));
  // What lies far from its place may have swapped it with a neighbour, and then says nothing of what follows.
  let steady: Located | undefined;
  for (const { shape, box } of shapes.filter(isInk)) {
    const expected = expectedAfter(known.at(-1), { shape, box }, pair.scale);
    const one = locateInk(search, shape, shape.kind === 'text' ? box : grow(box, Math.ceil(pair.scale)), [
      expected,
      steady === known.at(-1) ? undefined : expectedAfter(steady, { shape, box }, pair.scale),
    ]);
    located.set(shape, { ...one, box });
    if (one.found[0]) known.push(one);
    if (one.found[0] && Math.abs(one.offsets[1] - (steady?.offsets[1] ?? 0)) < FAR * pair.scale) steady = one;
    if (located.size >= EXPORT.sample && known.length < located.size * EXPORT.leastFound) return undefined;
  }
  for (const { shape, box } of shapes.filter((one) => !isInk(one))) {
    const one = locateBox(pair, shape, box, expectedEdges({ shape, box }, known, frame, pair.scale));
    // In a design of another size, what is not where it was is likeliest to have kept its distance from the middle.
    const centred = mapEdges((side) => frame.offsets[side % 2 ? 3 : 2] / 2);
    located.set(shape, leavesFrame(one, frame, pair.scale) ? locateBox(pair, shape, box, centred) : one);
  }
  return shapes.flatMap(({ shape }) => located.get(shape) ?? []);
}
