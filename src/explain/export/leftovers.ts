import { softShadows } from '../../compare/bands';
import type { Deviation } from '../../compare/export/deviations';
import { keyOfDeviation } from '../../compare/export/distance';
import type { Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import { isThin, sideOf } from '../../compare/layers/scene';
import { lookOf } from '../../compare/layers/values';
import { EXPORT, SCENE } from '../../compare/limits';
import { describeGap } from '../../compare/spacing';
import { colourAt } from '../../image/pixels';
import { changeOf } from '../../model/change';
import { distance, toHex } from '../../model/colour';
import type { ElementNode } from '../../model/element-tree';
import { apart, area, bottom, grow, intersect, join, overlaps, snap, type Box } from '../../model/geometry';
import { edgesOf, mapEdges } from '../../model/edges';
import type { Found } from '../element-names';
import { PixelCritic } from '../pixel-critic';
import { causesFirst, shortBoxes } from './causes';
import { changeOfShape, onPage, type Context } from './guess';
import { iconAt, iconRecolouring } from './icon-guesses';
import { describeSize, describeSwaps } from './layout-guesses';
import { isFlat, isMissing } from './missing';
import { paintGuesses } from './paint-guesses';
import { describeLine } from './text-guesses';

/** More than a result's notes can hold. The rest are still listed, by their places. */
const MAX_DESCRIBED = 40;
/** The share of a region that must lie in an element for it to be that element's. */
const HELD = 0.9;

function describeIcon(context: Context, survey: Survey, icon: Located): Found {
  if (isFlat(survey.aligned, snap(icon.box)))
    return changeOfShape(context, icon.shape, { kind: 'extra', look: lookOf(icon.shape) });
  const colours = iconRecolouring(survey, icon);
  return changeOfShape(
    context,
    icon.shape,
    colours ? { kind: 'pixels', ...colours } : { kind: 'shape', property: icon.shape.unread ? null : 'icon' },
  );
}

const lackingShadow = (context: Context, { shape }: Located): Found =>
  changeOfShape(context, shape, { kind: 'missing', property: 'box-shadow' });

/** The design paints beyond a box that fills the whole capture, so that is its shadow or its ring. */
function describeLackingRim(context: Context, { located, frame, design, scale }: Survey): Found[] {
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

const SIDES = ['top', 'right', 'bottom', 'left'];

/** A line that only the design has, along the whole side of an element. `line` is on the page. */
function lackingBorder(context: Context, line: Box): Found | undefined {
  const sideAt = ({ box }: ElementNode): number =>
    SIDES.findIndex((_, side) => apart(sideOf(box, side, 1), line) <= 2 * SCENE.lineReach);
  const node = isThin(line) ? context.nodes.findLast((one) => sideAt(one) >= 0) : undefined;
  return (
    node &&
    changeOfShape(
      context,
      { element: node.index },
      { kind: 'missing', property: `border-${SIDES[sideAt(node)]}`, region: line },
    )
  );
}

/** What can be said of a region from the shapes around it. Undefined leaves it to the pixel critic. */
function describeRegion(context: Context, survey: Survey, deviation: Deviation): Found | undefined {
  const { region } = deviation;
  const icon = iconAt(survey, region);
  if (icon && !(icon.found[0] && deviation.kind === 'left-over')) return describeIcon(context, survey, icon);
  if (!isMissing(survey, deviation)) return undefined;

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
    return changeOfShape(
      context,
      line.shape,
      region.height > line.box.height / 4 ? { kind: 'text', guess: true } : { kind: 'shape' },
    );
  const place = onPage(survey, region);
  const border = lackingBorder(context, place);
  if (border) return border;
  const element = context.nodes.findLastIndex(({ box }) => area(intersect(grow(box, 1), place)) >= area(place) * HELD);
  return changeOfShape(context, { element }, { kind: 'missing', property: 'content', region: place, label: undefined });
}

/** What leaves every gap around it wrong, so that no value is worth trying. Regions are on the page. */
export function describeWhole(context: Context, survey: Survey): Found[] {
  if (!survey.deviations.length) return [];
  if (survey.isUnlike) return [changeOf({ kind: 'pixels', region: onPage(survey, survey.frame.box) })];
  return [...describeSwaps(context, survey), ...describeLackingRim(context, survey)];
}

/** Says where the images differ. A value is guessed only if it has not `failed` a trial. Regions are on the page. */
export function describeDeviations(context: Context, survey: Survey, failed: Set<string>): Found[] {
  const pixels = new PixelCritic({ reference: survey.aligned, candidate: survey.built }, context.nodes, survey);
  const describe = (deviation: Deviation): Found[] => {
    const region = onPage(survey, deviation.region);
    switch (deviation.kind) {
      case 'gap': {
        const { kind, located } = deviation.gap.to.item;
        return [
          changeOfShape(
            context,
            kind === 'frame' ? { element: context.top } : located.shape,
            describeGap(deviation.gap),
          ),
        ];
      }
      case 'text':
        return [
          isFlat(survey.aligned, deviation.region)
            ? changeOfShape(context, deviation.located.shape, { kind: 'extra', look: lookOf(deviation.located.shape) })
            : describeLine(context, deviation, survey),
        ];
      case 'fill': {
        const [from, to] = [toHex(deviation.design), toHex(deviation.built)];
        return [changeOfShape(context, deviation.located.shape, { kind: 'pixels', property: 'fill', from, to })];
      }
      case 'shadow': {
        const { shape } = deviation.located;
        return [
          softShadows(shape.paint).length
            ? changeOfShape(context, shape, { kind: 'shape', property: 'shadow', region })
            : { ...lackingShadow(context, deviation.located), region },
        ];
      }
      case 'corners':
      case 'stroke': {
        const [guess] = failed.has(keyOfDeviation(deviation)) ? [] : paintGuesses(context, survey, deviation);
        // The sides of one box are one change.
        const sides = survey.deviations.filter(
          (other) => other.kind === deviation.kind && other.located === deviation.located,
        );
        const where = {
          kind: 'shape',
          property: deviation.kind === 'stroke' ? 'edge' : null,
          region: onPage(survey, sides.map((side) => side.region).reduce(join)),
        } as const;
        return (
          guess?.changes.map((change) => ({ ...change, guess: true })) ?? [
            changeOfShape(context, deviation.located.shape, where),
          ]
        );
      }
      default: {
        const known = describeRegion(context, survey, deviation);
        return known ? [known] : pixels.explain([deviation.region]).map((change) => ({ ...change, region }));
      }
    }
  };
  const described = causesFirst(survey).slice(0, MAX_DESCRIBED).flatMap(describe);
  described.push(...shortBoxes(survey).map((box) => describeSize(context, box, survey.scale)));
  return [...new Map(described.map((change) => [JSON.stringify(change), change])).values()];
}
