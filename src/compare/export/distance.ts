import { area, grow, overlaps, toImage, type Box } from '../../model/geometry';
import { EXPORT } from '../limits';
import { countMarks } from '../marks';
import type { Deviation } from './deviations';
import type { Located } from './locate';
import type { Survey } from './survey';

/** CSS pixels from which a gap is no worse for being wider. */
const WORST_GAP = 20;
/** Pixels within which a region is the same one in the next trial. */
const CELL = 16;

/** About 1 for most kinds. A line of text has many pixels, and counts for two. */
function weightOf(deviation: Deviation): number {
  if (deviation.kind === 'gap') return 1 + (2 * Math.min(WORST_GAP, Math.abs(deviation.gap.excess))) / WORST_GAP;
  if (deviation.kind === 'text') return 2 + deviation.reading.wrong.length / 4;
  return 'located' in deviation ? 1 : Math.log10(10 + area(deviation.region)) / 3;
}

/** How far a capture is from its export. Equal images have no survey. */
export const distanceOf = (survey: Survey | undefined): number =>
  survey?.deviations.reduce((sum, one) => sum + weightOf(one), Number(survey.resized)) ?? 0;

/** Names a deviation in a way that lasts from one trial to the next. */
export function keyOfDeviation(deviation: Deviation): string {
  const name = ({ shape }: Located): string => `${shape.element}${shape.pseudo ?? ''}`;
  const { kind, region } = deviation;
  if (deviation.kind === 'gap')
    return `gap ${deviation.gap.axis} ${name(deviation.gap.from.item.located)} ${name(deviation.gap.to.item.located)}`;
  return 'located' in deviation
    ? `${kind} ${name(deviation.located)}`
    : `${kind} ${Math.floor(region.x / CELL)} ${Math.floor(region.y / CELL)}`;
}

export function newDeviations(before: Survey | undefined, after: Survey): Deviation[] {
  const known = new Set(before?.deviations.map(keyOfDeviation));
  return after.deviations.filter((one) => !known.has(keyOfDeviation(one)));
}

/** Whether a deviation touches a box on the page. */
export const isNear = ({ region }: Deviation, box: Box, survey: Survey): boolean =>
  overlaps(region, toImage(grow(box, EXPORT.around), survey));

export const marksOf = (survey: Survey | undefined): number => (survey ? countMarks(survey.marks) : 0);

/** The marked pixels on and beside a box on the page. */
export const marksNear = (survey: Survey, box: Box): number =>
  countMarks(survey.marks, toImage(grow(box, EXPORT.around), survey));
