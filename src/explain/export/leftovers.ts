import { softShadows } from '../../compare/bands';
import type { Deviation } from '../../compare/export/deviations';
import type { Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import { EXPORT } from '../../compare/limits';
import { colourAt, commonColour, eachPixel, type Pixels } from '../../image/pixels';
import { distance, toHex } from '../../model/colour';
import { apart, area, bottom, grow, intersect, overlaps, snap, type Box } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import type { Found } from '../element-names';
import { mainRecolouring, replacedShare } from '../infer';
import { changeOfShape, type Context } from './guess';

export const isFlat = (image: Pixels, box: Box): boolean => {
  const usual = commonColour(image, box);
  let others = 0;
  eachPixel(image, box, (x, y) => (others += Number(distance(colourAt(image, x, y), usual) > 12)));
  return others <= area(box) * 0.02;
};

/** Every gap asks about every region near it, and a region can be most of a screen. */
const missing = new WeakMap<Deviation, boolean>();

/** Whether the design shows something in this region, and the capture nothing. */
export function isMissing(survey: Survey, deviation: Deviation): boolean {
  const known = missing.get(deviation) ?? showsInDesignOnly(survey, deviation);
  missing.set(deviation, known);
  return known;
}

function showsInDesignOnly({ built, aligned }: Survey, { kind, region }: Deviation): boolean {
  return (
    kind === 'left-over' ||
    (kind === 'pixels' &&
      isFlat(built, region) &&
      !isFlat(aligned, grow(region, 2)) &&
      distance(commonColour(built, region), commonColour(aligned, grow(region, 4))) <= 6)
  );
}

function describeIcon(context: Context, survey: Survey, { shape, box, found, match }: Located): Found {
  if (isFlat(survey.aligned, snap(box))) return changeOfShape(context, shape, { kind: 'extra' });
  const images = { reference: survey.aligned, candidate: survey.built };
  const change = found[0] && (match?.likeness ?? 0) > 0.9 ? mainRecolouring(images, snap(box)) : undefined;
  return change && replacedShare(images, snap(box), change.found) > 0.9
    ? changeOfShape(context, shape, {
        kind: 'style',
        property: 'icon-color',
        from: toHex(change.wanted),
        to: toHex(change.found),
      })
    : changeOfShape(context, shape, { kind: 'shape', property: 'icon' });
}

/** Pixels that fade away from a box's edge in the design alone are its shadow. */
function missingShadow(context: Context, survey: Survey, region: Box): Found | undefined {
  const { scale, located, built, aligned } = survey;
  const owner = located.findLast(
    ({ shape, box }) =>
      shape.kind === 'box' &&
      !softShadows(shape.paint).length &&
      region.width > box.width * 0.7 &&
      bottom(region) > bottom(box) + scale &&
      region.y < bottom(box) + 3 * scale &&
      overlaps(grow(box, 4 * scale), region),
  );
  if (!owner) return undefined;
  const darker = [1.5, 3].map((below) => {
    const [x, y] = [Math.round(owner.box.x + owner.box.width / 2), Math.round(bottom(owner.box) + below * scale)];
    return colourAt(built, x, y)[1] - colourAt(aligned, x, y)[1];
  });
  const [near = 0, far = 0] = darker;
  return near > far && far > 0 ? lackingShadow(context, owner) : undefined;
}

const lackingShadow = (context: Context, { shape }: Located): Found =>
  changeOfShape(context, shape, { kind: 'missing', property: 'box-shadow' });

/** The design paints beyond a box that fills the whole capture, so that is its shadow or its ring. */
export function describeLackingRim(context: Context, { located, frame, design, scale }: Survey): Found[] {
  const whole = located.find(
    ({ shape, box, found }) => shape.kind === 'box' && found.every(Boolean) && apart(box, frame.box) <= scale,
  );
  if (!whole || softShadows(whole.shape.paint).length || frame.offsets[3] < 2 * scale) return [];
  const [left, , toX, toY] = mapEdges((side) => edgesOf(whole.box)[side] + whole.offsets[side]);
  const below = bottom(frame.box) + frame.offsets[3] - toY;
  const [x, y] = [Math.round((left + toX) / 2), Math.ceil(toY)];
  const isPainted = below >= scale && distance(colourAt(design, x, y), colourAt(design, 0, 0)) > EXPORT.fill;
  return isPainted && whole.offsets[0] >= frame.offsets[0] + scale / 2 ? [lackingShadow(context, whole)] : [];
}

/** What can be said of a region from the shapes around it. Undefined leaves it to the pixel critic. */
export function describeRegion(context: Context, survey: Survey, deviation: Deviation, onPage: Box): Found | undefined {
  const { region } = deviation;
  const holds = ({ box }: Located, by: number): boolean =>
    area(intersect(grow(box, by * survey.scale), region)) >= area(region) * 0.6;
  const icon = survey.located.findLast(
    (one) => one.shape.kind === 'graphic' && one.match && !one.shape.text && holds(one, 4),
  );
  if (icon && !(icon.found[0] && deviation.kind === 'left-over')) return describeIcon(context, survey, icon);
  const shadow = missingShadow(context, survey, region);
  if (shadow || !isMissing(survey, deviation)) return shadow;

  // Ink that runs on from a line of text is more of its words.
  const line = survey.located.find(
    ({ shape, box }) =>
      shape.font &&
      overlaps(grow(box, shape.font.size * survey.scale * 0.2), region) &&
      region.height < box.height &&
      region.y >= box.y &&
      bottom(region) <= bottom(box) + 1,
  );
  if (line && deviation.kind === 'pixels')
    return changeOfShape(context, line.shape, { kind: region.height > line.box.height / 4 ? 'text' : 'shape' });
  const holder = context.nodes.findLastIndex(({ box }) => area(intersect(grow(box, 1), onPage)) >= area(onPage) * 0.9);
  return changeOfShape(
    context,
    { element: holder },
    { kind: 'missing', property: 'content', region: onPage, label: undefined },
  );
}
