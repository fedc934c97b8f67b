import { colourAt, commonColour, eachPixel, type Pixels } from '../../image/pixels';
import { blend, distance, type Rgb } from '../../model/colour';
import { area, type Box, type Size } from '../../model/geometry';

/** How much of each pixel is ink, from 0 to 1. */
export interface Coverage extends Size {
  data: Float32Array;
}

export interface Ink {
  paper: Rgb;
  ink: Rgb;
}

/** The background of a line of text, and the colour that lies furthest from it. `colour` is the text's, if it is known. */
export function inkOf(image: Pixels, line: Box, colour?: Rgb): Ink {
  const common = commonColour(image, line);
  // On a gradient or a picture the commonest colour is the letters' own, and only the row above them is free of it.
  const paper = colour && distance(common, colour) <= 1 ? commonColour(image, { ...line, height: 1 }) : common;
  const { data, width } = image;
  let [ink, furthest] = [paper, 0];
  // Not at the ends, where the text may touch what is beside it.
  eachPixel(image, { ...line, x: line.x + 2, width: line.width - 4 }, (x, y) => {
    const at = (y * width + x) * 3;
    const away =
      Math.abs((data[at] ?? 0) - paper[0]) +
      Math.abs((data[at + 1] ?? 0) - paper[1]) +
      Math.abs((data[at + 2] ?? 0) - paper[2]);
    if (away > furthest) [ink, furthest] = [colourAt(image, x, y), away];
  });
  return { paper, ink };
}

/** Levels from which a colour is no blend of two others, whatever gamma they were blended in. */
const OFF_BLEND = 32;

const hasColour = (data: Buffer, at: number, colour: Rgb): boolean =>
  data[at] === colour[0] && data[at + 1] === colour[1] && data[at + 2] === colour[2];

/** The pixels of a line that are no blend of its paper and its ink, as a shadow or a letter of another colour has. */
export function strayInk(image: Pixels, line: Box, { paper, ink }: Ink): number {
  const towards = [ink[0] - paper[0], ink[1] - paper[1], ink[2] - paper[2]] as const;
  const length = towards[0] ** 2 + towards[1] ** 2 + towards[2] ** 2 || 1;
  let count = 0;
  const { data, width } = image;
  eachPixel(image, line, (x, y) => {
    const at = (y * width + x) * 3;
    if (hasColour(data, at, paper) || hasColour(data, at, ink)) return;
    const colour = colourAt(image, x, y);
    const along =
      (colour[0] - paper[0]) * towards[0] + (colour[1] - paper[1]) * towards[1] + (colour[2] - paper[2]) * towards[2];
    if (distance(colour, blend(ink, paper, Math.max(0, Math.min(1, along / length)))) > OFF_BLEND) count++;
  });
  return count;
}

/** The coverage of `box`, resampled to `size`. It is measured from `paper`, in units of the step `towards` the ink. */
export function coverageOf(
  { data: source, width, height }: Pixels,
  box: Box,
  size: Size,
  paper: Rgb,
  towards: Rgb,
): Coverage {
  const data = new Float32Array(area(size));
  const [red, green, blue] = towards;
  const [length, base] = [red * red + green * green + blue * blue, paper[0] * red + paper[1] * green + paper[2] * blue];
  const [first, top] = [Math.floor(box.x) - 1, Math.floor(box.y)];
  const down = box.y - top;
  const columns = Float64Array.from(
    { length: size.width },
    (_, column) => box.x + ((column + 0.5) * box.width) / size.width - 0.5 - first,
  );
  const readRow = (y: number): Float64Array => {
    const values = new Float64Array(Math.max(0, Math.ceil(box.width)) + 4);
    if (y >= 0 && y < height)
      for (
        let x = Math.max(0, first) | 0, end = Math.min(width, first + values.length), at = ((y * width + x) * 3) | 0;
        x < end;
        x++, at += 3
      )
        values[x - first] =
          ((source[at] ?? 0) * red + (source[at + 1] ?? 0) * green + (source[at + 2] ?? 0) * blue - base) / length;
    return values;
  };
  for (let row = 0, at = 0, upper = readRow(top); row < size.height; row++) {
    const lower = readRow(top + row + 1);
    for (let column = 0; column < columns.length; column++, at++) {
      const x = columns[column] ?? 0;
      const left = x | 0;
      const across = x - left;
      const value =
        ((upper[left] ?? 0) * (1 - across) + (upper[left + 1] ?? 0) * across) * (1 - down) +
        ((lower[left] ?? 0) * (1 - across) + (lower[left + 1] ?? 0) * across) * down;
      data[at] = value > 0 ? value : 0;
    }
    upper = lower;
  }
  return { data, width: size.width, height: size.height };
}

/** Convolves along one axis, with `weights` for the offsets from `first` on. Most of a line is paper, and is skipped. */
function filter({ data, width, height }: Coverage, axis: 'x' | 'y', first: number, weights: Float64Array): Coverage {
  const result = new Float32Array(data.length);
  const alongRows = axis === 'x';
  const [stride, last] = alongRows ? [1, (width - 1) | 0] : [width | 0, (height - 1) | 0];
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++, at++) {
      const value = data[at] ?? 0;
      if (value === 0) continue;
      const place = ((alongRows ? x : y) - first) | 0;
      const from = Math.max(0, place - last);
      for (
        let tap = from, end = Math.min(weights.length, place + 1), to = (at - (first + from) * stride) | 0;
        tap < end;
        tap++, to -= stride
      )
        result[to] = (result[to] ?? 0) + value * (weights[tap] ?? 0);
    }
  return { data: result, width, height };
}

/** A Gaussian blur along one axis whose centre is `shift` pixels away, so that a fractional shift costs no sharpness. */
export function blurred(coverage: Coverage, axis: 'x' | 'y', sigma: number, shift = 0): Coverage {
  const first = Math.ceil(shift - sigma * 2.6) | 0;
  const weights = Float64Array.from({ length: Math.floor(shift + sigma * 2.6) - first + 1 }, (_, at) =>
    Math.exp(-((first + at - shift) ** 2) / (2 * sigma ** 2)),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return filter(
    coverage,
    axis,
    first,
    weights.map((weight) => weight / total),
  );
}

export function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] ?? 0;
  return sum;
}

export function rowSums({ data, width, height }: Coverage): Coverage {
  const sums = Float32Array.from({ length: height }, (_, y) => sumOf(data.subarray(y * width, (y + 1) * width)));
  return { data: sums, width: 1, height };
}
