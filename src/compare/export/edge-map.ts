import type { Pixels } from '../../image/pixels';
import { bottom, right, type Box, type Size } from '../../model/geometry';
import type { Axis } from '../spacing';

/** How sharply the colour changes at each pixel. It shows where things are, whatever their colours. */
export interface EdgeMap extends Size {
  data: Uint8Array;
}

const step = (source: Uint8Array, a: number, b: number): number =>
  Math.max(
    Math.abs((source[a] ?? 0) - (source[b] ?? 0)),
    Math.abs((source[a + 1] ?? 0) - (source[b + 1] ?? 0)),
    Math.abs((source[a + 2] ?? 0) - (source[b + 2] ?? 0)),
  );

function mapRow(source: Uint8Array, words: DataView, data: Uint8Array, width: number, y: number): void {
  const rowBytes = width * 3;
  for (let pixel = y * width + 1, end = pixel + width - 2; pixel < end; pixel++) {
    const at = pixel * 3;
    // Most pixels lie in a flat area. A pixel is read as one number, and the shift drops the fourth byte.
    const isFlat =
      !((words.getInt32(at - 3, true) << 8) ^ (words.getInt32(at + 3, true) << 8)) &&
      !((words.getInt32(at - rowBytes, true) << 8) ^ (words.getInt32(at + rowBytes, true) << 8));
    if (!isFlat) data[pixel] = (step(source, at - 3, at + 3) + step(source, at - rowBytes, at + rowBytes)) >> 1;
  }
}

export function edgeMapOf({ data: source, ...size }: Pixels): EdgeMap {
  const [width, height] = [size.width | 0, size.height | 0];
  const data = new Uint8Array(width * height);
  const words = new DataView(source.buffer, source.byteOffset, source.length);
  const rowBytes = width * 3;
  for (let y = 1; y < height - 1; y++) {
    const row = y * rowBytes;
    // Most rows of a page are like the one above.
    if (y > 1 && !source.compare(source, row - 2 * rowBytes, row + rowBytes, row - rowBytes, row + 2 * rowBytes))
      data.copyWithin(y * width, (y - 1) * width, y * width);
    else mapRow(source, words, data, width, y);
  }
  return { data, width, height };
}

/** The sum of each column (`x`) or row (`y`) of `box`, which may reach beyond the map. */
export function profileOf({ data, width, height }: EdgeMap, box: Box, axis: Axis): Float32Array {
  const sums = new Float32Array(axis === 'x' ? box.width : box.height);
  const left = box.x | 0;
  const fromX = Math.max(0, left);
  const toX = Math.min(width, right(box)) | 0;
  for (let y = Math.max(0, box.y) | 0, toY = Math.min(height, bottom(box)); y < toY; y++) {
    const row = (y * width) | 0;
    let total = 0;
    if (axis === 'x') for (let x = fromX; x < toX; x++) sums[x - left] = (sums[x - left] ?? 0) + (data[row + x] ?? 0);
    else {
      for (let x = fromX; x < toX; x++) total += data[row + x] ?? 0;
      sums[y - box.y] = total;
    }
  }
  return sums;
}

/** A running mean over `radius` values each way. */
export function smoothed(values: Float32Array, radius: number): Float32Array {
  return values.map((_, at) => {
    let total = 0;
    for (let near = at - radius; near <= at + radius; near++) total += values[near] ?? 0;
    return total;
  });
}

/** Gathers pairs of values, and gives their correlation, from -1 to 1. */
export class Correlation {
  private count = 0;
  private a = 0;
  private b = 0;
  private aa = 0;
  private bb = 0;
  private ab = 0;

  add(a: number, b: number): void {
    this.count++;
    this.a += a;
    this.b += b;
    this.aa += a * a;
    this.bb += b * b;
    this.ab += a * b;
  }

  get value(): number {
    const { count, a, b, aa, bb, ab } = this;
    const spread = (count * aa - a * a) * (count * bb - b * b);
    return spread > 1e-6 ? (count * ab - a * b) / Math.sqrt(spread) : 0;
  }
}

/** How alike `pattern` is to the stretch of `signal` that starts at `start` and is `growth` longer. */
export function likeness(pattern: Float32Array, signal: Float32Array, start: number, growth = 0, stride = 1): number {
  const pairs = new Correlation();
  const stretch = 1 + growth / pattern.length;
  for (let at = 0; at < pattern.length; at += stride) {
    const place = start + (at + 0.5) * stretch - 0.5;
    const whole = Math.floor(place);
    const low = signal[whole] ?? 0;
    pairs.add(pattern[at] ?? 0, low + ((signal[whole + 1] ?? 0) - low) * (place - whole));
  }
  return pairs.value;
}
