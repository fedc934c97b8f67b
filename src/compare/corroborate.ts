import { area, boxOf, grow, holds, overlaps, snap, toImage, type Box } from '../model/geometry';
import type { Survey } from './export/survey';
import type { LayerChange } from './layers/proposals';
import { EXPORT } from './limits';
import { countDiffering } from './marks';

/** Where a proposal would show, in the survey's pixels: in the page, and where the design has its layer. */
export type PlacesOf = (change: LayerChange) => Box[];

export function placesIn(survey: Survey, inDesign: (box: Box) => Box): PlacesOf {
  return ({ region, layer }) => [toImage(region, survey), ...(layer ? [inDesign(layer.box)] : [])];
}

/** Whether the images show at least half of the displacement that a proposal comes to. */
function isDisplaced({ kind, offset, region }: LayerChange, { gaps, resized }: Survey, reach: Box[]): boolean {
  const isStray = kind === 'missing' || kind === 'extra';
  const claimed = isStray ? { x: region.width, y: region.height } : offset;
  return (
    (resized && !isStray) ||
    gaps.some(
      ({ gap: { axis, excess, wrong }, region: strip }) =>
        reach.some((place) => overlaps(place, strip)) &&
        (claimed ? claimed[axis] && Math.abs(excess) >= Math.abs(claimed[axis]) / 2 : wrong),
    )
  );
}

/** Whether the paint differs in a place too faintly for a deviation, yet along half of its length. */
function differsFaintly({ aligned, built, deviations }: Survey, place: Box, hidden: Box[]): boolean {
  const told = deviations.filter(({ region }) => overlaps(region, place)).map(({ region }) => region);
  return countDiffering(aligned, built, snap(place), [...told, ...hidden]) >= Math.max(place.width, place.height) / 2;
}

/** Whether the two images differ where a proposal says so. What a smaller one of `all` accounts for does not count, nor what lies over it. */
export function isCorroborated(change: LayerChange, all: LayerChange[], survey: Survey, placesOf: PlacesOf): boolean {
  const reachOf = (one: LayerChange): Box[] => placesOf(one).map((place) => grow(place, EXPORT.around * survey.scale));
  const [places, reach] = [placesOf(change), reachOf(change)];
  if (survey.resized && !places.every((place) => holds(boxOf(survey.built), place))) return true;
  const near = survey.deviations.filter(
    ({ kind, region }) => kind !== 'gap' && reach.some((place) => overlaps(place, region)),
  );
  const smaller = all.filter(({ region }) => area(region) < area(change.region) / 2 && holds(change.region, region));
  const hidden = (change.covers ?? []).map((box) => toImage(grow(box, EXPORT.around), survey));
  const isTaken = (region: Box): boolean =>
    [...smaller.flatMap(reachOf), ...hidden].some((place) => holds(place, region));
  return (
    near.some(({ region }) => !isTaken(region)) ||
    isDisplaced(change, survey, reach) ||
    differsFaintly(survey, toImage(change.region, survey), hidden)
  );
}
