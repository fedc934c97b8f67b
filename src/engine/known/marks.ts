import type { PlacedShape } from '../../compare/export/deviations';
import { crop, type Pixels } from '../../image/pixels';
import { encode } from '../../image/png';
import { fromHex } from '../../model/colour';
import { area, boxOf, grow, intersect, move, overlaps, round, snap, toImage, type Box } from '../../model/geometry';
import type { Crop, Mark } from '../../model/known';
import { shortHash } from '../../model/selection';
import type { Reading, Subject } from '../reading';
import type { Names } from './patches';
import { inCss } from './place';

/** CSS pixels around a difference that its crop shows, so that its edges are in it. */
const MARGIN = 3;
/** The share of an element that must lie in a crop for its styles to count. */
const MOSTLY = 0.8;

export interface PlacedMark {
  region: Box;
  mark: Mark;
}

/** The gaps and the size that differ. Regions are in the capture's pixels. */
export function lengthMarks(subject: Subject, { survey, measured }: Reading, names: Names): PlacedMark[] {
  const { pixels } = subject;
  const nameOf = ({ item, side }: { item: PlacedShape; side: number }): string => {
    const { element, label } = names.addressOf(item.located.shape.element);
    return [['left', 'top', 'right', 'bottom'][side], 'of', element || 'the whole', label && `"${label}"`]
      .filter(Boolean)
      .join(' ');
  };
  const gaps = (survey?.deviations ?? []).flatMap((deviation): PlacedMark[] => {
    if (deviation.kind !== 'gap' || !survey) return [];
    const { from, to, excess } = deviation.gap;
    const mark = { kind: 'gap', between: `${nameOf(from)} and the ${nameOf(to)}`, by: round(-excess) } as const;
    const region = intersect(move(deviation.region, -survey.pad, -survey.pad), boxOf(pixels));
    return [{ mark: { ...mark, at: inCss(region, subject) }, region }];
  });
  const [from, to] = [measured.misfit?.design ?? measured.resized?.from, measured.misfit?.ui ?? measured.resized?.to];
  if (!from || !to) return gaps;
  const by = { width: round(to.width - from.width), height: round(to.height - from.height) };
  return [...gaps, { mark: { kind: 'size', by }, region: boxOf(pixels) }];
}

/** Where the paint differs, in the capture's pixels. A difference in an icon is the whole icon's. */
export function paintRegions({ pixels }: Subject, { survey, comparison }: Reading): Box[] {
  if (!survey) return comparison.regions;
  const icons = survey.located.filter(({ shape, match }) => shape.kind === 'graphic' && match);
  return survey.deviations
    .filter(({ kind }) => kind !== 'gap')
    .map(({ region }) => {
      const icon = icons.findLast(
        ({ box }) => area(intersect(grow(box, MARGIN * survey.scale), region)) >= area(region),
      );
      return intersect(move(icon ? snap(icon.box) : region, -survey.pad, -survey.pad), boxOf(pixels));
    })
    .filter(area);
}

/** The reference and the build in a region, with the values of what the page has there. */
export async function cropOf(subject: Subject, { comparison, measured }: Reading, region: Box): Promise<Crop> {
  const { facts, pixels } = subject;
  const { scale } = facts.framing;
  const box = snap(grow(region, MARGIN * scale));
  const inImage = (onPage: Box): Box => toImage(onPage, { origin: facts.origin, scale });
  const isDesign = measured.kind !== 'baseline';
  const lines = (facts.shapes ?? []).filter(
    (shape) => isDesign && shape.kind === 'text' && overlaps(inImage(shape.box), box),
  );
  const inside = (facts.elements ?? []).filter(
    (element, at) =>
      lines.some((line) => line.element === at) ||
      area(intersect(inImage(element.box), box)) > area(inImage(element.box)) * MOSTLY,
  );
  // An automatic margin follows from the width of the text beside it.
  const styles = inside.map(({ text, styles: { margin: _margin, ...rest } }) => [text, rest]);
  const cut = (image: Pixels): Buffer => crop(image, box, fromHex(facts.backdrop)).data;
  const { reference, candidate } = comparison.detail ?? { reference: pixels, candidate: pixels };
  const data = Buffer.concat([cut(reference), cut(candidate)]);
  return {
    kind: 'crop',
    image: (await encode({ data, width: box.width, height: box.height * 2 })).toString('base64'),
    scale,
    at: inCss(region, subject),
    texts: lines.map((line) => move(snap(inImage(line.box)), -box.x, -box.y)),
    styles: isDesign ? shortHash(styles, 12) : '',
  };
}
