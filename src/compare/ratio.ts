import type { Pixels } from '../image/pixels';
import { crop, rowOf } from '../image/pixels';
import { encode } from '../image/png';
import type { Box } from '../model/geometry';
import { area, boxOf, fromEdges, grow, intersect } from '../model/geometry';
import { plainDifference } from './marks';
import { countDiffering } from './odiff';

/** At its threshold, odiff counts no pixel whose channels all differ by this much or less. */
const NEVER_COUNTED = 24;
/** It looks two pixels around to tell anti-aliasing, and treats an image's rim apart. */
const CONTEXT = 3;

/** The box around all pixels that odiff could count. */
function suspectBox(a: Pixels, b: Pixels): Box | undefined {
  let [left, top, toX, toY] = [a.width, a.height, 0, 0];
  for (let y = 0; y < a.height; y++) {
    if (rowOf(a, y).equals(rowOf(b, y))) continue;
    for (let x = 0, at = y * a.width * 3; x < a.width; x++, at += 3) {
      if (plainDifference(a.data, b.data, at) <= NEVER_COUNTED) continue;
      left = Math.min(left, x);
      top = Math.min(top, y);
      toX = Math.max(toX, x + 1);
      toY = y + 1;
    }
  }
  return toY ? fromEdges(left, top, toX, toY) : undefined;
}

/** odiff's count of differing pixels over all pixels, for two images of one size. */
export async function diffRatio(reference: Pixels, candidate: Pixels): Promise<number> {
  const suspect = suspectBox(reference, candidate);
  if (!suspect) return 0;
  const part = (image: Pixels): Promise<Buffer> =>
    encode(crop(image, intersect(grow(suspect, CONTEXT), boxOf(image)), [0, 0, 0]), 1);
  return (await countDiffering(...(await Promise.all([part(reference), part(candidate)])))) / area(candidate);
}
