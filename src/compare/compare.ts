import { crop, eachPixel, sameSize, type Pixels } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { fromHex } from '../model/colour';
import { boxOf, fromEdges, join, toImage, type Box, type Size } from '../model/geometry';
import { diffImage } from './diff-image';
import { findRegions, withMasks } from './find-regions';
import { diffRatio } from './ratio';
import type { TextDifference } from './text';

export interface Comparison {
  ratio: number;
  regions: Box[];
  text: TextDifference[];
  /** Both sizes, if they differ. */
  resized?: { from: Size; to: Size };
  /** Absent when the images are the same. */
  detail?: { reference: Pixels; candidate: Pixels; diff: Pixels };
}

export interface Method {
  /** The reference was drawn by another rasteriser. */
  foreign: boolean;
  /** The reference shows what the masks hide. */
  unmasked: boolean;
}

export const IDENTICAL: Comparison = { ratio: 0, regions: [], text: [] };

export async function compare(
  referenceImage: Pixels,
  candidateImage: Pixels,
  facts: CaptureFacts,
  { foreign, unmasked }: Method,
): Promise<Comparison> {
  const { scale } = facts.framing;
  const view = { origin: facts.origin, scale };
  const resized = sameSize(referenceImage, candidateImage)
    ? undefined
    : { from: boxOf(referenceImage), to: boxOf(candidateImage) };
  const canvas = join(boxOf(referenceImage), boxOf(candidateImage));
  const candidate = crop(candidateImage, canvas, fromHex(facts.backdrop));
  const reference = withMasks(
    crop(referenceImage, canvas, fromHex(facts.backdrop)),
    candidate,
    unmasked ? facts.masks.map((mask) => toImage(mask, view)) : [],
  );
  if (!resized && reference.data.equals(candidate.data)) return IDENTICAL;

  const lines = facts.lines.map(({ box, fontSize }) => ({ box: toImage(box, view), fontSize: fontSize * scale }));
  const changes = findRegions(reference, candidate, { foreign, scale, lines });
  const diff = diffImage(reference, candidate, changes);
  if (resized)
    hatch(diff, {
      width: Math.min(resized.from.width, resized.to.width),
      height: Math.min(resized.from.height, resized.to.height),
    });
  return {
    ratio: await diffRatio(reference, candidate),
    regions: changes.regions,
    text: changes.text,
    resized,
    detail: { reference, candidate, diff },
  };
}

/** Stripes the area that only one of the images has. */
function hatch(image: Pixels, shared: Size): void {
  for (const strip of [
    fromEdges(shared.width, 0, image.width, image.height),
    fromEdges(0, shared.height, image.width, image.height),
  ])
    eachPixel(image, strip, (x, y) => (x + y) % 6 === 0 && image.data.set([124, 58, 237], (y * image.width + x) * 3));
}
