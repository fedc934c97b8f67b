import { distance, type Rgb } from '../model/colour';
import {
  area,
  bottom,
  boxOf,
  fromEdges,
  holds,
  intersect,
  move,
  right,
  type Box,
  type Point,
  type Size,
} from '../model/geometry';

/** Opaque sRGB, three bytes to a pixel. Hot loops start from `| 0`, as V8 keeps the sides of a box as floats. */
export interface Pixels extends Size {
  data: Buffer;
}

export const filled = ({ width, height }: Size, colour: Rgb): Pixels => ({
  width,
  height,
  // One byte is filled in several times as fast as three.
  data: Buffer.alloc(width * height * 3, new Set(colour).size === 1 ? colour[0] : Uint8Array.from(colour)),
});

/** For an image that is about to be painted all over. */
const unpainted = ({ width, height }: Size): Pixels => ({
  width,
  height,
  data: Buffer.allocUnsafeSlow(width * height * 3),
});

export function colourAt({ data, width }: Pixels, x: number, y: number): Rgb {
  const at = (y * width + x) * 3;
  return [data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0];
}

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export const rowOf = ({ data, width }: Pixels, y: number): Buffer => data.subarray(y * width * 3, (y + 1) * width * 3);

/** Draws `image` with its top left corner `at` that point, as far as it fits. */
export function paste(canvas: Pixels, image: Pixels, at: Point): void {
  const shared = intersect(move(boxOf(image), at.x, at.y), boxOf(canvas));
  if (!area(shared)) return;
  for (let y = shared.y; y < bottom(shared); y++) {
    const from = ((y - at.y) * image.width + shared.x - at.x) * 3;
    image.data.copy(canvas.data, (y * canvas.width + shared.x) * 3, from, from + shared.width * 3);
  }
}

/** Where `box` reaches beyond the image, the result is `padding`. */
export function crop(image: Pixels, box: Box, padding: Rgb): Pixels {
  if (!box.x && !box.y && sameSize(box, image)) return image;
  const result = holds(boxOf(image), box, 0) ? unpainted(box) : filled(box, padding);
  paste(result, image, { x: -box.x, y: -box.y });
  return result;
}

/** The box around every pixel that is not `background`. */
export function inkBox(image: Pixels, background: Rgb): Box | undefined {
  const blank = filled({ width: image.width, height: 1 }, background).data;
  let [left, top, toX, toY] = [blank.length, -1, 0, 0];
  for (let y = 0; y < image.height; y++) {
    const row = rowOf(image, y);
    if (row.equals(blank)) continue;
    if (top < 0) top = y;
    toY = y + 1;
    for (let at = 0; at < left; at++) if (row[at] !== blank[at]) left = at;
    for (let at = row.length; at > toX; at--) if (row[at - 1] !== blank[at - 1]) toX = at;
  }
  return top < 0 ? undefined : fromEdges(Math.floor(left / 3), top, Math.ceil(toX / 3), toY);
}

/** Calls `visit` for each pixel of `box`, which has whole coordinates, that lies in the image. */
export function eachPixel(image: Size, box: Box, visit: (x: number, y: number) => void): void {
  const shared = intersect(box, boxOf(image));
  const [toX, toY] = [right(shared), bottom(shared)];
  for (let y = shared.y | 0; y < toY; y++) for (let x = shared.x | 0; x < toX; x++) visit(x, y);
}

export const pack = ([red, green, blue]: Rgb): number => (red << 16) | (green << 8) | blue;
export const unpack = (packed: number): Rgb => [(packed >> 16) & 255, (packed >> 8) & 255, packed & 255];

export function mostCommon(counts: Map<number, number>): [value: number, count: number] {
  let best: [number, number] = [0, 0];
  for (const entry of counts) if (entry[1] > best[1]) best = entry;
  return best;
}

export function commonColour(image: Pixels, box: Box): Rgb {
  const counts = new Map<number, number>();
  const shared = intersect(box, boxOf(image));
  for (let y = shared.y; y < bottom(shared); y++) {
    const row = rowOf(image, y).subarray(shared.x * 3, right(shared) * 3);
    // By runs of one colour, as a map is slow.
    for (let start = 0, end = 3; start < row.length; start = end, end += 3) {
      while (
        end < row.length &&
        row[end] === row[start] &&
        row[end + 1] === row[start + 1] &&
        row[end + 2] === row[start + 2]
      )
        end += 3;
      const colour = row.readUIntBE(start, 3);
      counts.set(colour, (counts.get(colour) ?? 0) + (end - start) / 3);
    }
  }
  return unpack(mostCommon(counts)[0]);
}

/** The sum of all differences between two images of one size. */
export function totalDifference(a: Pixels, b: Pixels): number {
  let total = 0;
  for (let at = 0; at < a.data.length; at++) total += Math.abs((a.data[at] ?? 0) - (b.data[at] ?? 0));
  return total;
}

/** Whether two images have one size, and no channel differs by more than `levels`. */
export const areAlike = (a: Pixels, b: Pixels, levels: number): boolean =>
  sameSize(a, b) &&
  (a.data.equals(b.data) || a.data.every((value, at) => Math.abs(value - (b.data[at] ?? 0)) <= levels));

/** The step on both axes that visits about `samples` pixels of a box. A box with no width still has rows, so it is never 0. */
export const strideFor = (box: Size, samples: number): number => Math.max(1, Math.ceil(Math.sqrt(area(box) / samples)));

/** Enough for an order of differences. */
const SAMPLES = 4000;

/** About the sum of the levels by which two images differ in `box`. */
export function differenceWithin(a: Pixels, b: Pixels, box: Box): number {
  const shared = intersect(box, intersect(boxOf(a), boxOf(b)));
  const step = strideFor(shared, SAMPLES);
  let total = 0;
  for (let y = shared.y; y < bottom(shared); y += step)
    for (let x = shared.x; x < right(shared); x += step) total += distance(colourAt(a, x, y), colourAt(b, x, y));
  return total * step ** 2;
}

/** A buffer comes from another thread as a plain array of bytes. */
export const withBuffer = ({ data, ...size }: Pixels): Pixels => ({
  ...size,
  data: Buffer.from(data.buffer, data.byteOffset, data.length),
});

/** What to hand over to another thread in place of a copy. A small buffer shares its memory, and is copied. */
export const memoryOf = (images: { data: Uint8Array }[]): ArrayBuffer[] => [
  ...new Set(
    images.flatMap(({ data: { buffer, length } }) =>
      buffer instanceof ArrayBuffer && buffer.byteLength === length ? [buffer] : [],
    ),
  ),
];
