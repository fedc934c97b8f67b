import { commonColour, crop, eachPixel, sameSize, type Pixels } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { distance, fromHex } from '../model/colour';
import { area, boxOf, fromEdges, grow, intersect, join, move, toImage, type Box, type Size } from '../model/geometry';
import { diffImage } from './diff-image';
import type { Survey, SurveyOptions } from './export/survey';
import { surveyInThread } from './export/survey-pool';
import { EXPORT, SAME_THING } from './limits';
import { exactChanges, type Marks } from './marks';
import { withMasks } from './masks';
import { diffRatio } from './ratio';
import { regionsOf } from './regions';

export interface Comparison {
  ratio: number;
  regions: Box[];
  /** Both sizes, if they differ by more than is allowed. */
  resized?: { from: Size; to: Size };
  /** Absent when the images are the same. The two are of one size. */
  detail?: { reference: Pixels; candidate: Pixels; drawDiff(): Pixels };
}

export const IDENTICAL: Comparison = { ratio: 0, regions: [] };

/** Stripes the area that only one of the images has. */
function hatch(image: Pixels, shared: Size): void {
  for (const strip of [
    fromEdges(shared.width, 0, image.width, image.height),
    fromEdges(0, shared.height, image.width, image.height),
  ])
    eachPixel(image, strip, (x, y) => (x + y) % 6 === 0 && image.data.set([124, 58, 237], (y * image.width + x) * 3));
}

/** The two images on one canvas, corner to corner. `unmasked`: the reference shows what the masks hide. */
function overlaid(reference: Pixels, candidate: Pixels, facts: CaptureFacts, unmasked: boolean): [Pixels, Pixels] {
  const canvas = join(boxOf(reference), boxOf(candidate));
  const [wanted, found] = [
    crop(reference, canvas, fromHex(facts.backdrop)),
    crop(candidate, canvas, fromHex(facts.backdrop)),
  ];
  const masks = unmasked
    ? facts.masks.map((mask) => toImage(mask, { origin: facts.origin, scale: facts.framing.scale }))
    : [];
  return [withMasks(wanted, found, masks), found];
}

/** Against an image from the same rasteriser, where any visible change counts. */
export async function compareExactly(
  baseline: Pixels,
  captured: Pixels,
  facts: CaptureFacts,
  unmasked: boolean,
): Promise<Comparison> {
  const resized = sameSize(baseline, captured) ? undefined : { from: boxOf(baseline), to: boxOf(captured) };
  const [reference, candidate] = overlaid(baseline, captured, facts, unmasked);
  if (!resized && reference.data.equals(candidate.data)) return IDENTICAL;
  const marks = exactChanges(reference, candidate);
  const regions = regionsOf(marks, facts.framing.scale);
  const drawDiff = (): Pixels => {
    const diff = diffImage(reference, candidate, marks, regions);
    if (resized) hatch(diff, intersect(resized.from, resized.to));
    return diff;
  };
  return { ratio: await diffRatio(reference, candidate), regions, resized, detail: { reference, candidate, drawDiff } };
}

/** Regions that lie inside a larger one say nothing more. */
function distinct(regions: Box[]): Box[] {
  const kept: Box[] = [];
  for (const region of regions.filter(area).sort((a, b) => area(b) - area(a)))
    if (!kept.slice(0, 200).some((other) => area(intersect(other, region)) >= area(region) * 0.9)) kept.push(region);
  return kept;
}

/** With the areas that have a rule of their own, where single pixels are not marked. */
function allMarks({ marks, deviations }: Survey): Marks {
  const data = Uint8Array.from(marks.data);
  for (const { kind, region } of deviations)
    if (kind === 'text' || kind === 'corners' || kind === 'fill')
      eachPixel(marks, region, (x, y) => (data[y * marks.width + x] = 1));
  return { ...marks, data };
}

export interface LooseComparison extends Comparison {
  survey?: Survey;
}

/** Against an image from another rasteriser and another layout engine, such as Figma's. */
export async function compareLoosely(
  exported: Pixels,
  captured: Pixels,
  facts: CaptureFacts,
  options: SurveyOptions,
): Promise<LooseComparison> {
  if (sameSize(exported, captured) && exported.data.equals(captured.data)) return IDENTICAL;
  const survey = await surveyInThread(exported, captured, facts, options);
  const { pad, built, aligned, deviations, frame } = survey;
  const regions = distinct(deviations.map(({ region }) => move(intersect(region, frame.box), -pad, -pad)));
  const unpadded = (image: Pixels): Pixels => crop(image, frame.box, fromHex(facts.backdrop));
  const drawDiff = (): Pixels =>
    unpadded(
      diffImage(
        aligned,
        built,
        allMarks(survey),
        regions.map((region) => move(region, pad, pad)),
      ),
    );

  // Only what Figma's layout explains is aligned away. A wrong gap or width counts in the ratio.
  const isDisplaced =
    survey.resized ||
    deviations.some((one) => one.kind === 'gap' || (one.kind === 'text' && one.reading.wrong.includes('width')));
  const reference = unpadded(aligned);
  return {
    survey,
    regions,
    ratio: await (isDisplaced
      ? diffRatio(...overlaid(exported, captured, facts, options.unmasked))
      : diffRatio(reference, captured)),
    resized: survey.resized ? { from: boxOf(exported), to: boxOf(captured) } : undefined,
    detail: { reference, candidate: captured, drawDiff },
  };
}

/** Whether an export of another size still shows this component: it has the same shape, or most of the same content. */
export function showsSameThing({ located, design, built, pad, isUnlike }: Survey): boolean {
  const [wanted, found] = [grow(boxOf(design), -pad), grow(boxOf(built), -pad)];
  const inks = located.filter(({ match }) => match);
  const skew = Math.abs(Math.log(wanted.width / wanted.height / (found.width / found.height)));
  if (skew <= SAME_THING.skew + 1 / found.width + 1 / found.height) return true;
  if (isUnlike) return false;
  const isNear = skew < SAME_THING.nearSkew && Math.abs(Math.log(area(wanted) / area(found))) < SAME_THING.nearArea;
  const sameColour = distance(commonColour(design, wanted), commonColour(built, found)) <= EXPORT.thick;
  const matched = inks.filter(({ match }) => (match?.likeness ?? 0) >= SAME_THING.likeness).length;
  return (
    (inks.length > 0 && matched >= inks.length / 2) ||
    (sameColour && (isNear || (!inks.length && (wanted.width === found.width || wanted.height === found.height))))
  );
}
