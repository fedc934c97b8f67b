import { colourAt, commonColour, eachPixel, type Pixels } from '../../image/pixels';
import type { Rgb } from '../../model/colour';
import { area, type Box, type Size } from '../../model/geometry';

/** How much of each pixel is ink, from 0 to 1. */
export interface Coverage extends Size {
  data: Float32Array;
}

export interface Ink {
  paper: Rgb;
  ink: Rgb;
}

/** The background of a line of text, and the colour that lies furthest from it. */
export function inkOf(image: Pixels, line: Box): Ink {
  const paper = commonColour(image, line);
  let [ink, furthest] = [paper, 0];
  // Not at the ends, where the text may touch what is beside it.
  eachPixel(image, { ...line, x: line.x + 2, width: line.width - 4 }, (x, y) => {
    const colour = colourAt(image, x, y);
    const away = Math.abs(colour[0] - paper[0]) + Math.abs(colour[1] - paper[1]) + Math.abs(colour[2] - paper[2]);
    if (away > furthest) [ink, furthest] = [colour, away];
  });
  return { paper, ink };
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
  const at = (x: number, y: number): number => {
    if (x < 0 || y < 0 || x >= width || y >= height) return 0;
    const pixel = (y * width + x) * 3;
    return (
      ((source[pixel] ?? 0) * red + (source[pixel + 1] ?? 0) * green + (source[pixel + 2] ?? 0) * blue - base) / length
    );
  };
  for (let row = 0; row < size.height; row++) {
    const top = Math.floor(box.y + row);
    const down = box.y + row - top;
    for (let column = 0; column < size.width; column++) {
      const x = box.x + ((column + 0.5) * box.width) / size.width - 0.5;
      const left = Math.floor(x);
      const across = x - left;
      const value =
        (at(left, top) * (1 - across) + at(left + 1, top) * across) * (1 - down) +
        (at(left, top + 1) * (1 - across) + at(left + 1, top + 1) * across) * down;
      data[row * size.width + column] = Math.max(0, value);
    }
  }
  return { data, width: size.width, height: size.height };
}

/** Convolves along one axis. `taps` maps an offset to its weight. */
function filter(
  { data, width, height }: Coverage,
  axis: 'x' | 'y',
  taps: [offset: number, weight: number][],
): Coverage {
  const result = new Float32Array(data.length);
  for (const [offset, weight] of taps) {
    const [dx, dy] = axis === 'x' ? [offset, 0] : [0, offset];
    const [fromX, toX] = [Math.max(0, -dx), Math.min(width, width - dx)];
    for (let y = Math.max(0, -dy); y < Math.min(height, height - dy); y++)
      for (let at = y * width + fromX, end = y * width + toX; at < end; at++)
        result[at] = (result[at] ?? 0) + weight * (data[at + dy * width + dx] ?? 0);
  }
  return { data: result, width, height };
}

/** A Gaussian blur along one axis whose centre is `shift` pixels away, so that a fractional shift costs no sharpness. */
export function blurred(coverage: Coverage, axis: 'x' | 'y', sigma: number, shift = 0): Coverage {
  const taps: [number, number][] = [];
  for (let offset = Math.ceil(shift - sigma * 2.6); offset <= shift + sigma * 2.6; offset++)
    taps.push([offset, Math.exp(-((offset - shift) ** 2) / (2 * sigma ** 2))]);
  const total = taps.reduce((sum, [, weight]) => sum + weight, 0);
  return filter(
    coverage,
    axis,
    taps.map(([offset, weight]) => [offset, weight / total]),
  );
}

export function rowSums({ data, width, height }: Coverage): Coverage {
  const sums = Float32Array.from({ length: height }, (_, y) =>
    data.subarray(y * width, (y + 1) * width).reduce((sum, value) => sum + value, 0),
  );
  return { data: sums, width: 1, height };
}
