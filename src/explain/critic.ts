import type { Comparison } from '../compare/compare';
import type { CaptureFacts, ElementFacts } from '../model/capture';
import { area, grow, intersect, move, overlaps, snap, toImage, type Box } from '../model/geometry';
import type { DesignValues } from '../model/stored';
import type { Note } from '../model/verdict';
import { compareElements } from './baseline-critic';
import { compareWithDesign } from './design-values';
import { PixelCritic } from './pixel-critic';
import { mergeAlike, type Remark } from './remark';

export const MAX_NOTES = 8;

/** What is known of the reference beside its pixels. */
export interface Knowledge {
  elements?: ElementFacts[];
  values?: DesignValues;
}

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

/** Says what differs, the largest change first. Its notes are never part of the verdict. */
export function critique(
  { detail, regions, text, resized }: Comparison,
  facts: CaptureFacts,
  known: Knowledge,
): Note[] {
  if (!detail) return [];
  const inImage = ({ box }: Remark): Box => snap(toImage(box, { origin: facts.origin, scale: facts.framing.scale }));
  // A shadow or an outline changes pixels beside its element.
  const reach = (remark: Remark): Box =>
    grow(inImage(remark), (/shadow|outline|margin|filter/.test(remark.says) ? 48 : 2) * facts.framing.scale);
  const changedArea = (remark: Remark): number =>
    regions.reduce((sum, region) => sum + area(intersect(reach(remark), region)), 0);

  const stored = known.elements && facts.elements ? compareElements(known.elements, facts.elements) : [];
  const designed = known.values && facts.elements ? compareWithDesign(known.values, facts) : [];
  const fromStyles = [...stored, ...designed].filter((remark) => resized || changedArea(remark) > 0);
  // Once an element has been displaced, pixels differ everywhere after it and say nothing new.
  const displaced = stored.some(({ says }) =>
    /^(is (missing|new)$|text "|size|moved|padding|margin|gap|font|line-height|border )/.test(says),
  );
  const unexplained = (box: Box): boolean => !displaced && !fromStyles.some((remark) => overlaps(reach(remark), box));
  const fromPixels = new PixelCritic(detail, facts).explain(
    withoutEchoes(regions, facts).filter(unexplained),
    text.filter(({ box }) => unexplained(box)),
  );

  const remarks = [...fromStyles, ...fromPixels];
  return mergeAlike(
    (remarks.length ? remarks : stored)
      .map((remark) => ({ remark, weight: changedArea(remark) }))
      .sort((a, b) => b.weight - a.weight)
      .map(({ remark }) => remark),
  )
    .slice(0, MAX_NOTES)
    .map((remark) => ({ text: `${remark.subject} ${remark.says}`, by: 'critic', box: inImage(remark) }));
}
