import type { Deviation } from '../../compare/export/deviations';
import type { Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import type { LineReading } from '../../compare/export/text';
import { EXPORT } from '../../compare/limits';
import { withoutEchoes } from '../../compare/spacing';
import { area, grow, holds, intersect, overlaps } from '../../model/geometry';
import { isMissing } from './missing';

type GapDeviation = Extract<Deviation, { kind: 'gap' }>;

/** CSS pixels. Something that is missing is larger than a line, and leaves more room than a wrong gap does. */
const MISSING = { size: 5, room: 8 };
/** The share of a region that must lie on a wrong shape to be that shape's. */
const WITHIN = 0.9;

/** A cause comes before what it can displace or repaint. What was not found may only seem to have other words. */
const ORDER = [
  'fill',
  'text',
  'shadow',
  'lost text',
  'gap',
  'resized fill',
  'stroke',
  'corners',
  'left-over',
  'pixels',
];

function rankOf(deviation: Deviation, { resized }: Survey): number {
  if (deviation.kind === 'fill' && resized) return ORDER.indexOf('resized fill');
  return ORDER.indexOf(deviation.kind === 'text' && !deviation.located.found[0] ? 'lost text' : deviation.kind);
}

const isMissingThing = (survey: Survey, deviation: Deviation): boolean =>
  Math.min(deviation.region.width, deviation.region.height) > MISSING.size * survey.scale &&
  isMissing(survey, deviation);

/** Whether a gap that was just widened now shows that something is missing in it. */
export function onlyMadeRoom(deviation: Deviation, survey: Survey): boolean {
  if (deviation.kind !== 'gap' || deviation.gap.excess <= MISSING.room) return false;
  const room = grow(deviation.region, deviation.gap.excess * survey.scale);
  return survey.deviations.some((other) => overlaps(other.region, room) && isMissingThing(survey, other));
}

/** The gap where something is missing is no fault of its own. */
function lacksThing({ gap: { axis, excess }, region }: GapDeviation, survey: Survey): boolean {
  const [by, side] = [Math.abs(excess) * survey.scale, axis === 'x' ? 'width' : 'height'] as const;
  const room = { ...grow(region, axis === 'x' ? 2 : 0), [axis]: region[axis] - by, [side]: region[side] + 2 * by };
  return (
    Math.abs(excess) > MISSING.room &&
    survey.deviations.some(
      (other) => overlaps(other.region, room) && other.region[side] > by / 3 && isMissingThing(survey, other),
    )
  );
}

/** What can be wrong with a line that leaves its width alone. */
const KEEPS_WIDTH: LineReading['wrong'] = ['colour', 'tint', 'underline'];

/** Nor is the room beside a line with other letters, or around a component with another shadow, which is part of its export. */
function followsPaint({ gap: { axis, from, to } }: GapDeviation, { deviations }: Survey): boolean {
  const ends = [from.item, to.item];
  return deviations.some((other) => {
    if (other.kind === 'shadow') return ends.some(({ kind }) => kind === 'frame');
    if (other.kind !== 'text' || other.reading.wrong.every((check) => KEEPS_WIDTH.includes(check))) return false;
    return axis === 'x' && ends.some(({ located }) => located === other.located);
  });
}

/** Nor are the pixels of what is wrong anyway. A corner accounts only for a small region. */
const liesOnWrongShape = ({ region }: Deviation, { deviations, scale }: Survey): boolean =>
  deviations.some(
    (other) =>
      'located' in other &&
      area(
        intersect(grow(other.kind === 'shadow' ? other.region : other.located.box, EXPORT.around * scale), region),
      ) >=
        area(region) * WITHIN &&
      (other.kind !== 'shadow' || !holds(grow(other.located.box, -EXPORT.around * scale), region)) &&
      (other.kind !== 'corners' || area(region) < area(other.region) / 4),
  );

/** The boxes that end early for something that is missing, which may be smaller than what they lack. */
export const shortBoxes = (survey: Survey): Located[] =>
  survey.deviations.flatMap((one) =>
    one.kind === 'gap' && one.gap.to.side > 1 && one.gap.to.item.kind === 'box' && lacksThing(one, survey)
      ? [one.gap.to.item.located]
      : [],
  );

/** The deviations that do not follow from another, each before those that it could cause. */
export function causesFirst(survey: Survey): Deviation[] {
  const gaps = new Set(withoutEchoes(survey.deviations.flatMap((one) => (one.kind === 'gap' ? [one.gap] : []))));
  const follows = (one: Deviation): boolean =>
    one.kind === 'gap'
      ? !gaps.has(one.gap) || lacksThing(one, survey) || followsPaint(one, survey)
      : one.kind === 'pixels' && liesOnWrongShape(one, survey);
  return survey.deviations.filter((one) => !follows(one)).sort((a, b) => rankOf(a, survey) - rankOf(b, survey));
}
