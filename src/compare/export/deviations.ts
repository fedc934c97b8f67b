import { colourAt, mostCommon, pack, strideFor, unpack, type Pixels } from '../../image/pixels';
import { alphaOf, distance, fromHex, toHex, type Rgb } from '../../model/colour';
import { area, bottom, boxOf, fromEdges, grow, intersect, right, snap, type Box } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import type { Stroke } from '../../model/shape';
import { softShadows } from '../bands';
import { EXPORT } from '../limits';
import { changesBeyondEdges, faintChanges, type Marks } from '../marks';
import type { Gap, Placed, Side } from '../spacing';
import { compareCorners, readStrokes, type Pair, type StrokeReading } from './find-edges';
import { outlineFor, type Located } from './locate';
import { besideSides, shadowDifferences } from './shadows';
import type { LineReading } from './text';

/** CSS pixels. A smaller box has no room between its strokes to tell them from its fill. */
const SMALLEST_BOX = 8;
/** A fill is sampled at this many points, of which this share must agree, as its content covers the rest. */
const FILL = { samples: 900, share: 0.4 };

export type PlacedShape = Placed & { located: Located };

/** One way in which a capture differs from its export. Regions are in pixels of the padded capture. */
export type Deviation = { region: Box } & (
  | { kind: 'text'; located: Located; reading: LineReading }
  | { kind: 'gap'; gap: Gap<PlacedShape> }
  /** How much larger each corner's radius is in the design, in CSS pixels. */
  | { kind: 'corners'; located: Located; larger: (number | undefined)[] }
  | { kind: 'stroke'; located: Located; side: Side; design?: Stroke }
  | { kind: 'shadow'; located: Located }
  | { kind: 'fill'; located: Located; design: Rgb; built: Rgb }
  /** The design shows something there that no shape accounts for. */
  | { kind: 'left-over' }
  | { kind: 'pixels' }
);

/** A part of an element at which the two images cannot be held against each other. */
export interface Unmeasured {
  element: number;
  part: string;
  why: string;
}

/** Every other part is judged by its own rule, or else pixel by pixel. What has its layer's values needs neither. */
export function unmeasuredIn(located: Located, scale: number): Unmeasured[] {
  const { element, tail } = located.shape;
  if (located.isSettled) return [];
  if (tail) return [{ element, part: 'the last word', why: 'Figma and a browser truncate a text in other places' }];
  const hasDashes = located.shape.kind === 'box' && outlineFor(located, scale).isDashed;
  return hasDashes ? [{ element, part: 'the corners', why: 'dashes fall elsewhere in the design' }] : [];
}

export function textDeviations(located: Located): Deviation[] {
  const { reading } = located;
  if (!reading?.wrong.length) return [];
  const isLocal = reading.wrong.length === 1 && located.found[0];
  return [{ kind: 'text', located, reading, region: (isLocal && reading.otherGlyphs) || snap(located.box) }];
}

export function cornerDeviations(pair: Pair, located: Located): Deviation[] {
  const offsets = located.offsets.map((offset, side) => (located.found[side] ? offset : undefined));
  const larger = compareCorners(pair, outlineFor(located, pair.scale), offsets).map(
    (pixels) => pixels && pixels / pair.scale,
  );
  const known = larger.filter((value) => value !== undefined);
  // The coarser the image, the less exactly it shows a curve.
  const noise = 0.5 / pair.scale;
  const over = (limit: number, sign: number): number => known.filter((value) => value * sign > limit + noise).length;
  const differs = [1, -1].some((sign) => over(EXPORT.loneRadius + noise, sign) > 0 || over(EXPORT.radius, sign) >= 3);
  return differs ? [{ kind: 'corners', located, larger, region: snap(located.box) }] : [];
}

export function shadowDeviations(pair: Pair, located: Located): Deviation[] {
  const { box, shape, isSettled } = located;
  if (isSettled || Math.min(box.width, box.height) < SMALLEST_BOX * pair.scale) return [];
  const sides = shadowDifferences(pair, located).map((levels) => levels > EXPORT.shadow);
  return sides.some(Boolean) && !shape.unread
    ? [{ kind: 'shadow', located, region: besideSides(located, sides, pair.scale) }]
    : [];
}

/** A browser floors a border to whole pixels of the screen. That shows where a width is no usual one, on either side. */
function wasFloored(built: StrokeReading, design: StrokeReading, scale: number): boolean {
  const isBetween = (width: number, step: number): boolean => Math.abs(width / step - Math.round(width / step)) > 0.2;
  const wider = design.width - built.width;
  return (
    built.ink > 0 &&
    wider > 0 &&
    wider <= 1.05 &&
    distance(built.colour, design.colour) <= EXPORT.thick &&
    (isBetween(built.width / scale, 0.5) || isBetween(design.width, 1))
  );
}

/** Each side whose stroke has another amount of ink in the design, or is not there at all. */
export function strokeDeviations(pair: Pair, located: Located): Deviation[] {
  const { shape, offsets, found } = located;
  const box = snap(located.box);
  const outline = outlineFor(located, pair.scale);
  if (
    !outline.isDashed &&
    (softShadows(shape.paint).length || Math.min(box.width, box.height) < SMALLEST_BOX * pair.scale)
  )
    return [];
  // What lies along a picture's edge is its content.
  if (shape.kind === 'graphic' && !outline.strokeWidth) return [];
  const factor = located.isSettled ? EXPORT.settledStroke : EXPORT.stroke;
  return ([0, 1, 2, 3] as const).flatMap((side): Deviation[] => {
    if (outline.isDashed && !shape.paint?.strokes?.[(side + 3) % 4] && !shape.paint?.outline) return [];
    const [built, design] = readStrokes(pair, outline, side, offsets);
    const [less, more] = [Math.min(built.ink, design.ink), Math.max(built.ink, design.ink)];
    const isSameEdge =
      found[side] ||
      Math.max(distance(built.sides[0], design.sides[0]), distance(built.sides[1], design.sides[1])) <= EXPORT.thick;
    const isSolid = (design.share ?? 0) > EXPORT.dashes && (built.share ?? 1) <= EXPORT.dashes;
    // A stroke that falls between two pixels mixes with both of its sides.
    const hasSameInk =
      more <= less * factor + EXPORT.faint * pair.scale + distance(...built.sides) / 2 ||
      wasFloored(built, design, pair.scale);
    if (!isSameEdge || (hasSameInk && !isSolid)) return [];
    const [left, top, toX, toY] = mapEdges((other) => edgesOf(box)[other % 2 === side % 2 ? side : other]);
    const stroke =
      design.ink > EXPORT.faint * pair.scale
        ? {
            width: design.width / pair.scale,
            colour: toHex(design.colour),
            dashed: (outline.isDashed && !isSolid) || undefined,
          }
        : undefined;
    return [{ kind: 'stroke', located, side, design: stroke, region: grow(fromEdges(left, top, toX, toY), 2) }];
  });
}

/** Compares the colours that most of a box has, sampled on a grid. */
export function fillDeviations({ built }: Pair, aligned: Pixels, located: Located): Deviation[] {
  const box = intersect(snap(located.box), boxOf(built));
  const [fill, counts] = [located.shape.paint?.fill, new Map<number, number>()];
  const step = strideFor(box, FILL.samples);
  let samples = 0;
  if (!fill || located.shape.paint?.image || located.shape.kind !== 'box') return [];
  for (let y = box.y; y < bottom(box); y += step)
    for (let x = box.x; x < right(box); x += step, samples++) {
      const key = pack(colourAt(aligned, x, y)) * 2 ** 24 + pack(colourAt(built, x, y));
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  const [key, count] = mostCommon(counts);
  const [design, shown] = [unpack(Math.floor(key / 2 ** 24)), unpack(key % 2 ** 24)];
  const isOwn = alphaOf(fill) * located.shape.opacity < 1 || distance(shown, fromHex(fill)) <= 1;
  return isOwn &&
    count > samples * FILL.share &&
    Math.min(box.width, box.height) > 4 &&
    distance(design, shown) > EXPORT.fill
    ? [{ kind: 'fill', located, design, built: shown, region: box }]
    : [];
}

/** The strips that a box's strokes lie in, with its corners. */
export function strokeStrips(located: Located, scale: number): Box[] {
  const { box, radii, strokeWidth } = outlineFor(located, scale);
  if (!strokeWidth) return [];
  const [outer, depth] = [grow(box, strokeWidth + scale), 2 * (strokeWidth + scale)];
  const corner = Math.min(Math.max(...radii), box.width / 2, box.height / 2) + depth;
  const [[left, top, toX, toY], { width, height }] = [edgesOf(outer), outer];
  return [
    ...[top, toY - depth].map((y) => ({ x: left, y, width, height: depth })),
    ...[left, toX - depth].map((x) => ({ x, y: top, width: depth, height })),
    ...[left, toX - corner].flatMap((x) => [top, toY - corner].map((y) => ({ x, y, width: corner, height: corner }))),
  ].map(snap);
}

/**
 * What the other rules leave: strong marks beyond the edges that both images have, and faint lines. Another rule has
 * `judged` some boxes. In those of `hairlines`, rasterisers give a thin line quite different weights.
 */
export function markPixels(
  aligned: Pixels,
  built: Pixels,
  { judged, hairlines }: Record<'judged' | 'hairlines', Box[]>,
  scale: number,
): Marks {
  const inText = new Uint8Array(area(built));
  const eachRow = (boxes: Box[], visit: (from: number, to: number) => void): void => {
    for (const line of boxes.map((box) => intersect(box, boxOf(built))))
      for (let y = line.y; y < bottom(line); y++) visit(y * built.width + line.x, y * built.width + right(line));
  };
  eachRow(judged, (from, to) => inText.fill(1, from, to));
  const faint = faintChanges(aligned, built, inText);
  const marks = changesBeyondEdges(aligned, built, faint);
  eachRow(judged, (from, to) => marks.data.fill(0, from, to));
  eachRow(hairlines, (from, to) => faint.data.fill(0, from, to));
  dropSmall(marks, (_, count) => count >= EXPORT.leastArea * Math.max(1, scale));
  dropSmall(
    faint,
    ({ width, height }, count) => Math.min(count, Math.max(width, height)) >= EXPORT.faintLength * Math.max(1, scale),
  );
  for (let at = faint.data.indexOf(1); at >= 0; at = faint.data.indexOf(1, at + 1)) marks.data[at] = 1;
  return marks;
}

/** Clears each group of touching marks that does not count. */
export function dropSmall({ data, width }: Marks, counts: (box: Box, pixels: number) => boolean): void {
  const [SEEN, kept] = [2, [] as number[][]];
  for (let first = data.indexOf(1); first >= 0; first = data.indexOf(1, first + 1)) {
    const group = [first];
    let [left, toX, last] = [width, 0, first];
    data[first] = SEEN;
    for (const at of group) {
      [left, toX, last] = [Math.min(left, at % width), Math.max(toX, (at % width) + 1), Math.max(last, at)];
      for (const near of [
        at - width - 1,
        at - width,
        at - width + 1,
        at - 1,
        at + 1,
        at + width - 1,
        at + width,
        at + width + 1,
      ])
        if (data[near] === 1) {
          data[near] = SEEN;
          group.push(near);
        }
    }
    if (counts(fromEdges(left, Math.floor(first / width), toX, Math.floor(last / width) + 1), group.length))
      kept.push(group);
  }
  data.fill(0);
  for (const group of kept) for (const at of group) data[at] = 1;
}
