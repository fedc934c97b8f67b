import type { Comparison } from '../compare/compare';
import type { CaptureFacts, ElementFacts } from '../model/capture';
import type { Change } from '../model/change';
import { toNodes } from '../model/element-tree';
import { area, grow, intersect, move, overlaps, snap, toImage, type Box } from '../model/geometry';
import { compareElements, displaces } from './baseline-critic';
import type { Found } from './element-names';
import { PixelCritic } from './pixel-critic';

/** What shows in a scroller's window shows in its sheet too, and is explained there. */
function withoutEchoes(regions: Box[], { sheets = [], origin, framing: { scale } }: CaptureFacts): Box[] {
  const echoes = (region: Box): boolean =>
    sheets.some(
      ({ port, copy }) =>
        overlaps(region, toImage(port, { origin, scale })) &&
        regions.some((other) => overlaps(other, move(region, copy.x - port.x, copy.y - port.y))),
    );
  return regions.filter((region) => !echoes(region));
}

/** Says what differs from a baseline, whose elements were `before`, the largest change first. Its changes are never part of the verdict. */
export function critique(
  { detail, regions, resized }: Comparison,
  facts: CaptureFacts,
  before?: ElementFacts[],
  originBefore = facts.origin,
): Found[] {
  if (!detail) return [];
  const {
    origin,
    framing: { scale },
  } = facts;
  const inImage = (change: Found): Found => ({
    ...change,
    region: snap(toImage(change.region, { origin, scale })),
    designRegion: change.designRegion && snap(toImage(change.designRegion, { origin: originBefore, scale })),
  });
  // A shadow or an outline changes pixels beside its element.
  const reach = ({ region, property }: Change): Box =>
    grow(region, (/shadow|outline|margin|filter/.test(property ?? '') ? 48 : 2) * scale);
  const changedArea = (change: Change): number =>
    regions.reduce((sum, region) => sum + area(intersect(reach(change), region)), 0);

  const stored = before && facts.elements ? compareElements(before, facts.elements).map(inImage) : [];
  const fromStyles = stored.filter((change) => resized || changedArea(change) > 0);
  // Once an element has been displaced, pixels differ everywhere after it and say nothing new.
  const displaced = stored.some(displaces);
  const unexplained = (box: Box): boolean => !displaced && !fromStyles.some((change) => overlaps(reach(change), box));
  const fromPixels = new PixelCritic(detail, toNodes(facts.elements ?? []), { origin, scale }).explain(
    withoutEchoes(regions, facts).filter(unexplained),
  );

  const changes = [...fromStyles, ...fromPixels];
  return (changes.length ? changes : stored)
    .map((change) => ({ change, weight: changedArea(change) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ change }) => change);
}
