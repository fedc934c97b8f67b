import type { Pixels } from '../../image/pixels';
import { distance } from '../../model/colour';
import {
  boxOf,
  grow,
  intersect,
  move,
  overlaps,
  right,
  snap,
  toImage,
  type Box,
  type Point,
} from '../../model/geometry';
import { edgesOf, mapEdges, NO_LEEWAY } from '../../model/edges';
import type { Settled } from '../layers/compare-layers';
import { EXPORT, TEXT } from '../limits';
import type { Gap } from '../spacing';
import { inkOf } from './coverage';
import type { Deviation, PlacedShape } from './deviations';
import type { Pair } from './find-edges';
import type { Located } from './locate';

/** How the page maps to the padded capture. */
interface View {
  scale: number;
  origin: Point;
  pad: number;
}

const NOWHERE = [false, false, false, false];

/** The pieces whose letters may lie elsewhere in the design: settled blocks of text, and the ends of truncated lines. */
export function sparedPieces(located: Located[], blocks: Settled['blocks'], view: View): Located[] {
  const around = Math.ceil(view.scale);
  const texts = blocks.flatMap(({ lines, page, design }) => {
    const [shape] = lines;
    const own = toImage({ ...page, width: lines.some(({ tail }) => tail) ? (shape?.room ?? 0) : page.width }, view);
    const [box, there] = [grow(own, around), grow(move(design, view.pad, view.pad), around)];
    return shape ? [{ shape, box, offsets: mapEdges((side) => edgesOf(there)[side] - edgesOf(box)[side]) }] : [];
  });
  const tails = located.flatMap(({ shape, box, offsets: [, y, x] }) =>
    shape.tail
      ? [
          {
            shape,
            box: { ...box, x: right(box), width: shape.tail * view.scale },
            offsets: mapEdges((side) => (side % 2 ? y : x)),
          },
        ]
      : [],
  );
  return [...texts, ...tails].map((piece) => ({ ...piece, found: NOWHERE, isSpared: true }));
}

/** Lines of a spared block that show no letters, as when something covers them. */
export function hiddenLines(
  { built, design }: Pair,
  { lines, design: there }: Settled['blocks'][number],
  view: View,
): Deviation[] {
  const isInked = (image: Pixels, box: Box): boolean => {
    const { ink, paper } = inkOf(image, intersect(snap(box), boxOf(image)));
    return distance(ink, paper) > EXPORT.thick;
  };
  if (!isInked(design, move(there, view.pad, view.pad))) return [];
  const boxes = lines.map(({ box }) => snap(toImage(box, view)));
  return boxes.filter((box) => !isInked(built, box)).map((region) => ({ kind: 'pixels', region }));
}

/** Whether settled text explains a gap: by its kerning, or by the rows that it wraps to. */
export function isFontsDoing(
  { axis, from, to, beyond }: Gap<PlacedShape>,
  strip: Box,
  spared: Located[],
  slack: Point,
): boolean {
  if (axis === 'y')
    return (
      beyond <= slack.y && spared.some(({ box }) => box.y < strip.y + strip.height && box.y + box.height > strip.y)
    );
  return [from, to].some(
    ({ item: { located } }) => located.isSettled && beyond <= (located.shape.font?.size ?? 0) * TEXT.kerning,
  );
}

/** What the page has in the place of each ignored layer. Where it has nothing, the design alone is spared. */
export function ignoredPieces(ignored: Settled['ignored'], view: View): Located[] {
  const around = Math.ceil(view.scale);
  return ignored.map(({ page, place, design }) => {
    const box = page ? grow(toImage(page, view), around) : { ...toImage(place, view), width: 0, height: 0 };
    const there = grow(move(design, view.pad, view.pad), around);
    const offsets = mapEdges((side) => edgesOf(there)[side] - edgesOf(box)[side]);
    const shape = { kind: 'box', element: -1, box: page ?? place, opacity: 1, leeway: NO_LEEWAY } as const;
    return { shape, box, offsets, found: NOWHERE, isSpared: true };
  });
}

/** CSS pixels by which the ignored layers may make the design larger or smaller than the page. */
export function slackOf(ignored: Settled['ignored']): Point {
  const along = (side: 'width' | 'height'): number =>
    ignored.reduce((sum, { place, page }) => sum + Math.abs(place[side] - (page?.[side] ?? 0)), 0);
  return { x: along('width'), y: along('height') };
}

/** Whether a gap runs past an ignored layer, and differs by no more than its size does. */
export const isPastIgnored = (
  { axis, beyond }: Gap<PlacedShape>,
  strip: Box,
  ignored: Settled['ignored'],
  view: View,
): boolean =>
  beyond <= slackOf(ignored)[axis] &&
  ignored.some(({ place }) => overlaps(toImage(grow(place, beyond), view), grow(strip, 1)));
