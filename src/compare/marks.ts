import { eachPixel, rowOf, type Pixels } from '../image/pixels';
import { bottom, boxOf, grow, holds, intersect, right, snap, type Box } from '../model/geometry';
import { BASELINE, EXPORT } from './limits';

/** One byte for each pixel; not zero where it has changed. */
export interface Marks {
  data: Uint8Array;
  width: number;
  height: number;
}

export const plainDifference = (a: Uint8Array, b: Uint8Array, at: number): number =>
  Math.max(
    Math.abs((a[at] ?? 0) - (b[at] ?? 0)),
    Math.abs((a[at + 1] ?? 0) - (b[at + 1] ?? 0)),
    Math.abs((a[at + 2] ?? 0) - (b[at + 2] ?? 0)),
  );

/** How far the pixel at `at` lies outside the range of the 3×3 pixels around it in `other`, in its worst channel. */
function beyondNeighbours(own: Uint8Array, other: Uint8Array, at: number, rowBytes: number): number {
  let worst = 0;
  for (let channel = at; channel < at + 3; channel++) {
    let [low, high] = [255, 0];
    for (let row = channel - rowBytes; row <= channel + rowBytes; row += rowBytes)
      for (let near = row - 3; near <= row + 3; near += 3) {
        const value = other[near] ?? 0;
        if (value < low) low = value;
        if (value > high) high = value;
      }
    const value = own[channel] ?? 0;
    worst = Math.max(worst, low - value, value - high);
  }
  return worst;
}

/** Pixels within which even a slight gradient changes by a level. */
const GRADE = 4;

/** How much the pixel at `at` would change if the image moved by `by` pixels. */
function slopeAt(data: Uint8Array, at: number, rowBytes: number, by: number): number {
  let most = 0;
  for (const step of [-rowBytes, -3, 3, rowBytes])
    for (let channel = at; channel < at + 3; channel++)
      most = Math.max(most, Math.abs((data[channel] ?? 0) - (data[channel + step * by] ?? data[channel] ?? 0)));
  return most;
}

/** The pixels in `box`, and in none of `skipped`, that differ by more than a shift within a pixel accounts for. */
export function countDiffering(a: Pixels, b: Pixels, box: Box, skipped: Box[]): number {
  const rowBytes = a.width * 3;
  let count = 0;
  eachPixel(a, intersect(box, grow(boxOf(a), -1)), (x, y) => {
    const at = y * rowBytes + x * 3;
    if (plainDifference(a.data, b.data, at) <= EXPORT.fill) return;
    const beyond = Math.max(
      beyondNeighbours(a.data, b.data, at, rowBytes),
      beyondNeighbours(b.data, a.data, at, rowBytes),
    );
    const slope = (by: number): number =>
      Math.min(slopeAt(a.data, at, rowBytes, by), slopeAt(b.data, at, rowBytes, by));
    const noise = (slope(GRADE) ? EXPORT.thick : EXPORT.fill) + slope(1);
    if (beyond > noise && !skipped.some((other) => holds(other, { x, y, width: 1, height: 1 }, 0))) count++;
  });
  return count;
}

export function countMarks(marks: Marks, box: Box = boxOf(marks)): number {
  const shared = intersect(snap(box), boxOf(marks));
  let count = 0;
  for (let y = shared.y; y < bottom(shared); y++) {
    const row = marks.data.subarray(y * marks.width + shared.x, y * marks.width + right(shared));
    for (let at = row.indexOf(1); at >= 0; at = row.indexOf(1, at + 1)) count++;
  }
  return count;
}

/** Keeps what is strong, and what is faint but fills a 3×3 block. */
function mark(
  a: Pixels,
  b: Pixels,
  { strong, thick }: { strong: number; thick: number },
  border: number,
  measure: (at: number) => number,
): Marks {
  const { width, height } = a;
  const amounts = new Uint8Array(width * height);
  const data = new Uint8Array(width * height);
  for (let y = border; y < height - border; y++) {
    if (rowOf(a, y).equals(rowOf(b, y))) continue;
    for (let x = border, at = y * width + border; x < width - border; x++, at++) {
      if (plainDifference(a.data, b.data, at * 3) <= thick) continue;
      const amount = (amounts[at] = measure(at * 3));
      if (amount > strong) data[at] = 1;
      // The block that ends at this pixel is complete now.
      let solid = amount > thick && x >= 2 && y >= 2;
      for (let cell = 1; solid && cell < 9; cell++)
        solid = (amounts[at - (cell % 3) - Math.floor(cell / 3) * width] ?? 0) > thick;
      if (solid) for (let row = 0; row < 3; row++) data.fill(1, at - row * width - 2, at - row * width + 1);
    }
  }
  return { data, width, height };
}

/** Every visible change between two images from one rasteriser. */
export const exactChanges = (a: Pixels, b: Pixels): Marks =>
  mark(a, b, BASELINE, 0, (at) => plainDifference(a.data, b.data, at));

/** The changes between two images from different rasterisers, which may disagree along edges and nowhere else. */
export function changesBeyondEdges(a: Pixels, b: Pixels, confirmed: Marks): Marks {
  const rowBytes = a.width * 3;
  return mark(a, b, EXPORT, 1, (at) => {
    const amount = Math.max(
      beyondNeighbours(a.data, b.data, at, rowBytes),
      beyondNeighbours(b.data, a.data, at, rowBytes),
    );
    // A thin line is paler where it falls between two pixels, and has no less ink for that.
    return confirmed.data[at / 3] ? amount : Math.min(amount, EXPORT.strong);
  });
}

/** The least and the most that a 3×3 mean is around the pixel at `at`, and the mean there, in one channel. */
function blurredRange(data: Uint8Array, at: number, rowBytes: number): [low: number, high: number, own: number] {
  let [low, high, own] = [Infinity, 0, 0];
  for (let cell = 0; cell < 9; cell++) {
    const centre = at + ((cell % 3) - 1) * 3 + (Math.floor(cell / 3) - 1) * rowBytes;
    let total = 0;
    for (let row = centre - rowBytes; row <= centre + rowBytes; row += rowBytes)
      total += (data[row - 3] ?? 0) + (data[row] ?? 0) + (data[row + 3] ?? 0);
    low = Math.min(low, total);
    high = Math.max(high, total);
    if (cell === 4) own = total;
  }
  return [low / 9, high / 9, own / 9];
}

/** Lines that one image has and the other has not, or has paler or thinner. `skip` marks the pixels to leave out. */
export function faintChanges(a: Pixels, b: Pixels, skip: Uint8Array): Marks {
  const { width, height } = a;
  const data = new Uint8Array(width * height);
  const differs = (at: number): boolean => {
    const [[lowA, highA, ownA], [lowB, highB, ownB]] = [
      blurredRange(a.data, at, width * 3),
      blurredRange(b.data, at, width * 3),
    ];
    const beyond = Math.max(lowB - ownA, ownA - highB, lowA - ownB, ownB - highA);
    return beyond > EXPORT.faint + EXPORT.faintShare * Math.min(highA - lowA, highB - lowB);
  };
  for (let y = 2; y < height - 2; y++) {
    if (rowOf(a, y).equals(rowOf(b, y))) continue;
    for (let pixel = y * width + 2, end = pixel + width - 4; pixel < end; pixel++)
      if (
        !skip[pixel] &&
        plainDifference(a.data, b.data, pixel * 3) > EXPORT.faint &&
        (differs(pixel * 3) || differs(pixel * 3 + 1) || differs(pixel * 3 + 2))
      )
        data[pixel] = 1;
  }
  return { data, width, height };
}
