import { alphaOf, faded, stack } from '../../model/colour';
import { bottom, grow, intersect, move, overlaps, right, type Box, type Point, type Size } from '../../model/geometry';
import type { Paint, Stroke } from '../../model/shape';
import { apart, holds, sameColour } from './pairs';

/** All that is painted in one box, by one layer or element or by several that coincide. */
export interface Surface<Owner> {
  owners: [Owner, ...Owner[]];
  box: Box;
  paint: Paint;
  opacity: number;
  /** The opaque colour behind it, and the one that it comes to. Undefined over a picture. */
  behind?: string;
  colour?: string;
}

/** A stroke or a thin box, which can stand for each other. */
export interface Rule {
  box: Box;
  stroke: Stroke;
}

const THIN = 4;
export const isThin = ({ width, height }: Size): boolean =>
  Math.min(width, height) <= THIN && Math.max(width, height) > 2 * THIN;

function merged(under: Paint, top: Paint): Paint {
  return {
    fill: top.fill && under.fill ? stack(top.fill, under.fill) : (top.fill ?? under.fill),
    strokes:
      top.strokes && under.strokes
        ? top.strokes.map((stroke, side) => stroke ?? under.strokes?.[side] ?? null)
        : (top.strokes ?? under.strokes),
    radii: [0, 1, 2, 3].map((corner) => Math.max(top.radii?.[corner] ?? 0, under.radii?.[corner] ?? 0)),
    shadows: top.shadows || under.shadows ? [...(under.shadows ?? []), ...(top.shadows ?? [])] : undefined,
    image: top.image ?? under.image,
  };
}

const cornersOf = (box: Box): Point[] => [
  box,
  { x: right(box), y: box.y },
  { x: right(box), y: bottom(box) },
  { x: box.x, y: bottom(box) },
];

/** Joins the boxes that coincide, and works out what each comes to on `backdrop`. `items` are in paint order. */
export function surfacesOf<Owner>(
  items: { owner: Owner; box: Box; paint: Paint; opacity: number }[],
  backdrop: string,
): Surface<Owner>[] {
  const surfaces: Surface<Owner>[] = [];
  for (const { owner, box, paint, opacity } of items) {
    const under = surfaces.findLast((other) => holds(other.box, box));
    const border = Math.max(0, ...(under?.paint.strokes ?? []).map((stroke) => stroke?.width ?? 0));
    const coincides = under && !isThin(box) && apart(under.box, box) <= 1 + 4 * border;
    const behind = under ? under.colour : backdrop;
    const colour = paint.image
      ? undefined
      : paint.fill
        ? alphaOf(paint.fill) * opacity === 1
          ? paint.fill
          : behind && stack(faded(paint.fill, opacity), behind)
        : behind;
    if (coincides) {
      Object.assign(under, {
        paint: merged(under.paint, paint),
        colour,
        opacity: paint.fill ? opacity : under.opacity,
      });
      under.owners.push(owner);
      continue;
    }
    // A corner that it shares with the box under it is rounded by that box's clipping, or may as well be.
    const radii = cornersOf(box).map(({ x, y }, at) => {
      const outer = under && cornersOf(under.box)[at];
      const isShared = outer && Math.abs(outer.x - x) + Math.abs(outer.y - y) <= 0.5 + 2 * border;
      return (isShared && under.paint.radii?.[at]) || (paint.radii?.[at] ?? 0);
    });
    surfaces.push({ owners: [owner], box, paint: { ...paint, radii }, opacity, behind, colour });
  }
  return surfaces;
}

/** A side's stroke, unless it has the colour of what it lies on. */
export function visibleStroke({ paint, colour }: Surface<unknown>, side: number): Stroke | undefined {
  const stroke = paint.strokes?.[side];
  return stroke && !(colour && sameColour(stack(stroke.colour, colour), colour)) ? stroke : undefined;
}

export const showsFill = ({ paint, colour, behind }: Surface<unknown>): boolean =>
  !!paint.image || (!!paint.fill && !(colour && behind && sameColour(colour, behind)));

export const isVisible = (surface: Surface<unknown>): boolean =>
  showsFill(surface) || !!surface.paint.shadows || [0, 1, 2, 3].some((side) => visibleStroke(surface, side));

/** The strip of a side: top, right, bottom or left. */
export function sideOf(box: Box, side: number, width: number): Box {
  const strip = side % 2 ? { ...box, width } : { ...box, height: width };
  return move(strip, side === 1 ? box.width - width : 0, side === 2 ? box.height - width : 0);
}

export function rulesOf(surface: Surface<unknown>): Rule[] {
  const { box, paint } = surface;
  const sides = [0, 1, 2, 3].flatMap((side) => {
    const stroke = visibleStroke(surface, side);
    return stroke ? [{ box: sideOf(box, side, stroke.width), stroke }] : [];
  });
  return isThin(box) && paint.fill && showsFill(surface)
    ? [{ box, stroke: { width: Math.min(box.width, box.height), colour: paint.fill } }]
    : sides;
}

/** The rule that runs along most of `strip`. */
export function ruleAlong(rules: Rule[], strip: Box): Rule | undefined {
  const side = strip.width > strip.height ? 'width' : 'height';
  return rules.find(
    ({ box }) =>
      box.width > box.height === (side === 'width') &&
      overlaps(grow(strip, 2), box) &&
      intersect(grow(strip, 2), box)[side] >= strip[side] * 0.8,
  );
}
