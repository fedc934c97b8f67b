import { alphaOf, stack } from '../model/colour';
import { round } from '../model/geometry';
import type { Paint, Shadow, Stroke } from '../model/shape';

/** A strip of one colour along a side of a box, whatever draws it. */
export interface Band extends Stroke {
  /** How far inside the box's edge it begins; negative outside. */
  start: number;
  via: 'border' | 'outline' | 'box-shadow';
}

/** For the top, right, bottom and left, from the outermost band in. */
export type Sides = Band[][];

/** A sharp shadow is a ring or a rule, unless it lies off to a corner as a hard drop shadow does. */
export const isRing = ({ blur, inset, x, y }: Shadow): boolean => !blur && (inset || !x || !y);

export const softShadows = (paint?: Paint): Shadow[] => (paint?.shadows ?? []).filter((shadow) => !isRing(shadow));

function ringWidth({ x, y, spread, inset }: Shadow, side: number): number {
  return spread + ([y, -x, -y, x][side] ?? 0) * (inset ? 1 : -1);
}

/** Cuts bands that overlap into ones that do not. The last of `bands` is on top. */
export function flatten(bands: Band[]): Band[] {
  const cuts = [...new Set(bands.flatMap(({ start, width }) => [round(start, 2), round(start + width, 2)]))];
  const flat: Band[] = [];
  cuts
    .sort((a, b) => a - b)
    .reduce((start, end) => {
      const over = bands.filter(
        (band) => band.start < (start + end) / 2 && band.start + band.width > (start + end) / 2,
      );
      const [top, last] = [over.at(-1), flat.at(-1)];
      if (!top) return end;
      const colour = over.map((band) => band.colour).reduce((under, next) => stack(next, under));
      if (last?.colour === colour && round(last.start + last.width, 2) === start)
        last.width = round(end - last.start, 2);
      else flat.push({ ...top, start, width: round(end - start, 2), colour });
      return end;
    }, cuts[0] ?? 0);
  return flat.filter(({ width }) => width > 0);
}

/**
 * Every border, stroke, outline and sharp shadow of a paint. A design's stroke reaches `outset` beyond its box, and
 * lies over its inner shadows; a page's border has them inside it, and no `outset`.
 */
export function bandsOf({ strokes, shadows = [], outline }: Paint, outset?: number): Sides {
  return [0, 1, 2, 3].map((side) => {
    const stroke = strokes?.[side];
    const outside = stroke ? Math.min(outset ?? 0, stroke.width) : 0;
    const rings = shadows
      .filter((shadow) => isRing(shadow) && ringWidth(shadow, side) > 0)
      .map((shadow): Band => {
        const width = ringWidth(shadow, side);
        const start = shadow.inset ? (outset === undefined ? (stroke?.width ?? 0) : 0) : -width - outside;
        return { start, width, colour: shadow.colour, via: 'box-shadow' };
      });
    // The two sides list shadows in opposite orders, and a ring under a wider one could not be seen.
    const bands = rings.sort((a, b) => b.width - a.width);
    if (stroke) bands.push({ ...stroke, start: -outside, via: 'border' });
    if (outline) {
      const { offset, ...own } = outline;
      bands.push({ ...own, start: -offset - own.width, via: 'outline' });
    }
    return flatten(bands.filter(({ colour }) => alphaOf(colour) > 0));
  });
}

/** How far bands reach beyond their box. */
export const reachOf = (sides: Sides): number => Math.max(0, ...sides.flat().map(({ start }) => -start));
