import { colourAt, commonColour, eachPixel, type Pixels } from '../image/pixels';
import { distance, type Rgb } from '../model/colour';
import type { Box, Size } from '../model/geometry';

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
  eachPixel(image, line, (x, y) => {
    const colour = colourAt(image, x, y);
    const away = Math.abs(colour[0] - paper[0]) + Math.abs(colour[1] - paper[1]) + Math.abs(colour[2] - paper[2]);
    if (away > furthest) [ink, furthest] = [colour, away];
  });
  return { paper, ink };
}

export function coverageOf(image: Pixels, box: Box, paper: Rgb, fullInk: number): Coverage {
  const data = new Float32Array(box.width * box.height);
  eachPixel(image, box, (x, y) => {
    data[(y - box.y) * box.width + x - box.x] = Math.min(1, distance(colourAt(image, x, y), paper) / fullInk);
  });
  return { data, width: box.width, height: box.height };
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
