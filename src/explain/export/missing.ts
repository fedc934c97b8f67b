import type { Deviation } from '../../compare/export/deviations';
import type { Survey } from '../../compare/export/survey';
import { EXPORT } from '../../compare/limits';
import { colourAt, commonColour, eachPixel, type Pixels } from '../../image/pixels';
import { distance } from '../../model/colour';
import { area, grow, type Box } from '../../model/geometry';

/** A flat area may have this share of pixels in another colour, as its corners and its neighbours' edges are. */
const STRAY = 0.02;

export function isFlat(image: Pixels, box: Box): boolean {
  const usual = commonColour(image, box);
  let others = 0;
  eachPixel(image, box, (x, y) => (others += Number(distance(colourAt(image, x, y), usual) > 2 * EXPORT.thick)));
  return others <= area(box) * STRAY;
}

function showsInDesignOnly({ built, aligned, scale }: Survey, { kind, region }: Deviation): boolean {
  return (
    kind === 'left-over' ||
    (kind === 'pixels' &&
      isFlat(built, region) &&
      !isFlat(aligned, grow(region, Math.ceil(scale))) &&
      distance(commonColour(built, region), commonColour(aligned, grow(region, 2 * Math.ceil(scale)))) <= EXPORT.thick)
  );
}

/** Every gap asks about every region near it, and a region can be most of a screen. */
const answers = new WeakMap<Deviation, boolean>();

/** Whether the design shows something in this region, and the capture nothing. */
export function isMissing(survey: Survey, deviation: Deviation): boolean {
  const known = answers.get(deviation) ?? showsInDesignOnly(survey, deviation);
  answers.set(deviation, known);
  return known;
}
