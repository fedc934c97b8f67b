import { alphaOf, blend, fromHex, toHex } from './colour';
import { round, type Point, type Size } from './geometry';
import type { Gradient } from './shape';

/** The gradient that runs from `start` to `end`, and has one colour along the line from `start` to `side`. */
export function slopeBetween(start: Point, end: Point, side: Point): Gradient['slope'] | undefined {
  const [along, across] = [
    { x: end.x - start.x, y: end.y - start.y },
    { x: side.x - start.x, y: side.y - start.y },
  ];
  const determinant = along.x * across.y - along.y * across.x;
  if (!determinant) return undefined;
  const [x, y] = [across.y / determinant, -across.x / determinant];
  return [round(x, 4), round(y, 4), round(-x * start.x - y * start.y, 4)];
}

/** The gradient that CSS draws at `degrees` in a box, and the length of its line in pixels. */
export function slopeAt(degrees: number, { width, height }: Size): { slope: Gradient['slope']; length: number } {
  const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  const length = Math.abs(width * sin) + Math.abs(height * cos) || 1;
  const [x, y] = [(width * sin) / length, (-height * cos) / length];
  return { slope: [round(x, 4), round(y, 4), round(0.5 - x / 2 - y / 2, 4)], length };
}

/** The colour at a point of the box, whose sides run from 0 to 1. */
export function colourOfGradient({ slope, stops }: Gradient, { x, y }: Point): string {
  const place = slope[0] * x + slope[1] * y + slope[2];
  const after = stops.find(({ at }) => at > place);
  const before = stops.findLast(({ at }) => at <= place);
  if (!before || !after) return (before ?? after)?.colour ?? '#00000000';
  const share = (place - before.at) / (after.at - before.at);
  const alpha = alphaOf(before.colour) * (1 - share) + alphaOf(after.colour) * share;
  const weight = alpha ? (alphaOf(after.colour) * share) / alpha : 0;
  return toHex(blend(fromHex(after.colour), fromHex(before.colour), weight), round(alpha, 3));
}

/** As CSS, for a box of this size. */
export function describeGradient({ slope: [x, y, start], stops }: Gradient, size: Size): string {
  const degrees = (Math.atan2(x / size.width, -y / size.height) * 180) / Math.PI;
  const [middle, reach] = [start + x / 2 + y / 2, Math.abs(x) + Math.abs(y)];
  const parts = stops.map(({ at, colour }) => `${colour} ${round(50 + ((at - middle) / reach) * 100)}%`);
  return `linear-gradient(${round((degrees + 360) % 360)}deg, ${parts.join(', ')})`;
}
