import { eachPixel, rowOf, type Pixels } from '../image/pixels';
import { bottom, grow, right, type Box } from '../model/geometry';
import { plainDifference, type Marks } from './marks';

const CHANGED = [225, 29, 72];
const TOLERATED = [251, 191, 36];
const OUTLINE = [124, 58, 237];
const MAX_OUTLINES = 200;

/** The candidate as a faint grey, with changes in red inside their regions' outlines, and tolerated differences in amber. */
export function diffImage(reference: Pixels, candidate: Pixels, marks: Marks, regions: Box[]): Pixels {
  const data = Buffer.alloc(candidate.data.length);
  const { width, height } = candidate;
  const [a, b] = [reference.data, candidate.data];
  for (let y = 0; y < height; y++) {
    const isRepeat =
      y > 0 &&
      rowOf(candidate, y).equals(rowOf(candidate, y - 1)) &&
      [y, y - 1].every((row) => rowOf(reference, row).equals(rowOf(candidate, row)));
    if (isRepeat) data.copyWithin(y * width * 3, (y - 1) * width * 3, y * width * 3);
    else
      for (let pixel = (y * width) | 0, at = pixel * 3, end = (at + width * 3) | 0; at < end; pixel++, at += 3) {
        const difference = plainDifference(a, b, at);
        if (difference && marks.data[pixel]) data.set(CHANGED, at);
        else if (difference > 32) data.set(TOLERATED, at);
        else
          data[at] =
            data[at + 1] =
            data[at + 2] =
              204 + ((((b[at] ?? 0) * 3 + (b[at + 1] ?? 0) * 6 + (b[at + 2] ?? 0)) / 50) | 0);
      }
  }
  for (const box of regions.slice(0, MAX_OUTLINES).map((region) => grow(region, 2))) {
    const sides = [
      { ...box, height: 1 },
      { ...box, width: 1 },
      { ...box, y: bottom(box) - 1, height: 1 },
      { ...box, x: right(box) - 1, width: 1 },
    ];
    for (const side of sides) eachPixel(candidate, side, (x, y) => data.set(OUTLINE, (y * candidate.width + x) * 3));
  }
  return { ...candidate, data };
}
