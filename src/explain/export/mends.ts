import { strokeStrips, type Deviation } from '../../compare/export/deviations';
import { distanceOf, keyOfDeviation, newDeviations } from '../../compare/export/distance';
import { compareCorners } from '../../compare/export/find-edges';
import { outlineFor, type Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import { countMarks } from '../../compare/marks';
import { distance } from '../../model/colour';
import { grow, holds, overlaps, type Box } from '../../model/geometry';
import type { Shape } from '../../model/shape';
import type { Guess } from './guess';
import { isWithinText } from './layout-guesses';

/** By how much a line must come nearer to the design's, as it can also slip under a limit by chance. */
const LEAST_GAIN = 0.02;

const isSameShape = ({ shape: a }: Located, { shape: b }: Located): boolean =>
  a.kind === b.kind && a.element === b.element && a.pseudo === b.pseudo;

/** How far a box's corners are from the design's, even where they pass. */
function cornerErrorOf(survey: Survey, located: Located): number {
  const box = survey.located.find((other) => isSameShape(other, located));
  const larger = box ? compareCorners(survey, outlineFor(box, survey.scale), box.offsets) : [];
  return Math.abs(larger.reduce<number>((sum, value) => sum + (value ?? 0), 0));
}

/** How far lines are from the design's, even where they pass. Ink varies most, and width least. */
function meanErrorOf(lines: Located[]): number {
  const error = ({ match, reading }: Located): number =>
    1 -
    (match?.likeness ?? 0) +
    (reading
      ? Math.abs(Math.log(reading.ink)) / 2 +
        2 * Math.abs(Math.log(reading.width)) +
        distance(reading.colours.design, reading.colours.built) / 255
      : 0);
  return lines.reduce((sum, line) => sum + error(line), 0) / Math.max(1, lines.length);
}

const lineErrorOf = (survey: Survey, located: Located): number =>
  meanErrorOf(survey.located.filter((other) => isSameShape(other, located)));

const isRestyled = ({ element }: Shape, { overrides }: Guess): boolean =>
  overrides.some((override) => override.element === element);

/** A guess that has made its deviation go. Of several, the one with the least `residue` is taken. */
export interface Mend {
  guess: Guess;
  residue: number;
}

export function residueOf(deviation: Deviation, guess: Guess, after: Survey): number {
  if (deviation.kind === 'corners') return cornerErrorOf(after, deviation.located);
  if (deviation.kind !== 'text') return distanceOf(after);
  const lines = after.located.filter(({ shape }) => shape.font && isRestyled(shape, guess));
  return meanErrorOf(lines) + deviationsOn(after, guess).length;
}

/** Pixels, over four corners, within which a radius is the design's. Its neighbours pass too. */
const NEAREST_RADIUS = 1.5;

const sets = ({ changes }: Guess, ...styles: string[]): boolean =>
  changes.some(({ property }) => styles.includes(property ?? ''));

/** Whether a guess is still worth its trial, as it may come nearer to the design than an earlier one. */
export function isRival(guess: Guess, earlier: Mend, { kind }: Deviation): boolean {
  if (kind === 'corners') return earlier.residue >= NEAREST_RADIUS;
  if (kind === 'fill') return earlier.residue > 0;
  // In a short word, another typeface looks like another size, weight or spacing.
  return sets(guess, 'font-family') && sets(earlier.guess, 'font-size', 'font-weight', 'letter-spacing');
}

/** Where the paint deviates on the elements that a guess restyles. */
export const deviationsOn = (survey: Survey | undefined, guess: Guess): Deviation[] =>
  survey?.deviations.filter(
    ({ kind, region }) =>
      kind !== 'gap' && survey.located.some(({ shape, box }) => isRestyled(shape, guess) && overlaps(box, region)),
  ) ?? [];

const marksIn = ({ marks, scale }: Survey, regions: Box[]): number =>
  regions.reduce((sum, region) => sum + countMarks(marks, grow(region, scale)), 0);

/** The share of a deviation's marked pixels that may be left, as a neighbour's or a corner's. */
const LEFT = 0.25;

/** What lies inside a box may have a fault of its own, so its corners are judged by the marks that reach its edge. */
const marksAtEdge = ({ deviations, scale }: Survey, box: Box): Box[] =>
  deviations
    .filter(({ kind, region }) => kind === 'pixels' && overlaps(box, region) && !holds(grow(box, -2 * scale), region))
    .map(({ region }) => region);

const clears = (regions: Box[], before: Survey, after: Survey): boolean =>
  marksIn(after, regions) <= marksIn(before, regions) * LEFT;

/** An export that still reaches further around a box than the page does holds a shadow, however faint. */
const leavesMargin = (located: Located, { deviations }: Survey): boolean =>
  deviations.some((other) => {
    if (other.kind !== 'gap' || other.gap.excess < 0) return false;
    const ends = [other.gap.from.item, other.gap.to.item];
    return ends.some(({ kind }) => kind === 'frame') && ends.some((end) => isSameShape(end.located, located));
  });

/** Whether a trial has made a deviation go, with the pixels that it was seen in, and the whole better for it. */
export function mends(deviation: Deviation, guess: Guess, before: Survey, after: Survey): boolean {
  const key = keyOfDeviation(deviation);
  if (after.deviations.some((other) => keyOfDeviation(other) === key)) return false;
  if (deviation.kind === 'gap' && isWithinText(deviation.gap)) return true;
  // Corners can be read only once the fill is right, so a fault there is not the trial's doing.
  const hasShownCorners =
    deviation.kind === 'fill' && newDeviations(before, after).some(({ kind }) => kind === 'corners');
  if (distanceOf(after) >= distanceOf(before) && !hasShownCorners) return false;
  // An opacity changes every colour inside, so it holds only if all of them are right with it.
  if (sets(guess, 'opacity')) return !deviationsOn(after, guess).length;
  if (deviation.kind === 'gap') return before.resized || !after.resized;
  if (deviation.kind === 'fill') return true;
  if (deviation.kind === 'shadow')
    return (
      !leavesMargin(deviation.located, after) &&
      !newDeviations(before, after).some(({ region }) => overlaps(region, deviation.region))
    );
  if (deviation.kind === 'text')
    return (
      deviation.reading.wrong.some((check) => check === 'underline' || check === 'tint') ||
      lineErrorOf(after, deviation.located) <= lineErrorOf(before, deviation.located) - LEAST_GAIN
    );
  if (!('located' in deviation)) return clears([deviation.region], before, after);
  const { kind, located, region } = deviation;
  const hasOtherFault = after.deviations.some(
    (other) => other.kind !== kind && 'located' in other && isSameShape(other.located, located),
  );
  const edge = kind === 'corners' ? marksAtEdge(before, region) : [region];
  return hasOtherFault || clears([...edge, ...strokeStrips(located, before.scale)], before, after);
}
