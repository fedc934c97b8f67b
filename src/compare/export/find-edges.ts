import { colourAt, type Pixels } from '../../image/pixels';
import type { Rgb } from '../../model/colour';
import { CORNER_DEPTH, snap, type Box, type Point } from '../../model/geometry';
import { edgesOf } from '../../model/edges';
import type { Edges } from '../../model/shape';
import type { Axis, Side } from '../spacing';

export interface Pair {
  built: Pixels;
  design: Pixels;
  scale: number;
}

/** Colours along a line, three values to each. */
export type Profile = Float32Array;

const SAMPLES = 9;
/** Pixels along an edge that hold a whole dash and the gap after it. */
const DASH_SAMPLES = 48;
/** CSS pixels that an edge is looked for within: first near where it is expected, then as far as a padding can be off. */
const REACH = { near: 3, far: 64 };
/** What may be left of two profiles' difference, as a share of their contrast: far away, near by, and at a corner. */
const ALIKE = { far: 0.08, near: 0.6, corner: 0.2 };
/** Levels of contrast below which an edge cannot be seen. */
const VISIBLE = 4;

export function contrastOf(profile: Profile): number {
  let most = 0;
  for (let at = 3; at < profile.length; at++)
    most = Math.max(most, Math.abs((profile[at] ?? 0) - (profile[at % 3] ?? 0)));
  return most;
}

function colourNear(image: Pixels, x: number, y: number): Rgb {
  return colourAt(image, Math.max(0, Math.min(image.width - 1, x)), Math.max(0, Math.min(image.height - 1, y)));
}

/**
 * The colours across an edge, from `start` on. Each is the median along the edge, so that what touches it does not
 * count. Along a dashed edge they are those across its strongest dash.
 */
export function profileAcross(
  image: Pixels,
  axis: Axis,
  start: number,
  length: number,
  [from, to]: [number, number],
  isDashed = false,
): Profile {
  if (isDashed) {
    const count = Math.max(1, Math.min(to - from, DASH_SAMPLES));
    const all = Array.from({ length: count }, (_, at) =>
      profileAcross(image, axis, start, length, [from + at, from + at]),
    );
    return all.reduce((a, b) => (readStroke(b).ink > readStroke(a).ink ? b : a));
  }
  const profile = new Float32Array(length * 3);
  const { data } = image;
  const width = image.width | 0;
  const [across, along] = axis === 'x' ? [width, image.height] : [image.height, width];
  const [acrossBytes, alongBytes] = axis === 'x' ? [3, width * 3] : [width * 3, 3];
  const within = (place: number, size: number): number => Math.max(0, Math.min(size - 1, place));
  const places = new Int32Array(SAMPLES).map(
    (_, at) => within(Math.floor(from + ((to - from) * (at + 0.5)) / SAMPLES), along) * alongBytes,
  );
  const samples = new Uint8Array(SAMPLES);
  for (let step = 0; step < length; step++) {
    const first = within(start + step, across) * acrossBytes;
    for (let channel = 0; channel < 3; channel++) {
      // Sorted as they come, which for so few is quicker than `sort`.
      for (let count = 0; count < SAMPLES; count++) {
        const value = data[first + (places[count] ?? 0) + channel] ?? 0;
        let at = count;
        for (; at > 0 && (samples[at - 1] ?? 0) > value; at--) samples[at] = samples[at - 1] ?? 0;
        samples[at] = value;
      }
      profile[step * 3 + channel] = samples[SAMPLES >> 1] ?? 0;
    }
  }
  return profile;
}

/** The mean difference between `pattern` and the stretch of `signal` that starts at `start`. */
function mismatch(pattern: Profile, signal: Profile, start: number): number {
  const whole = Math.floor(start);
  let total = 0;
  for (let at = 0; at < pattern.length; at++) {
    const low = signal[whole * 3 + at] ?? 0;
    total += (low + ((signal[whole * 3 + at + 3] ?? low) - low) * (start - whole) - (pattern[at] ?? 0)) ** 2;
  }
  return Math.sqrt(total / pattern.length);
}

/** Blurred a little, so that an edge between two pixels matches one that is on a pixel. */
const softened = (profile: Profile): Profile =>
  profile.map((value, at) => ((profile[at - 3] ?? value) + 2 * value + (profile[at + 3] ?? value)) / 4);

/** The shift, of up to `reach` either way, at which `signal` is most like `pattern`, and what is left as a share of the contrast. */
function bestShift(
  sharp: Profile,
  sharpSignal: Profile,
  reach: number,
  scale: number,
): { shift: number; left: number } {
  const [pattern, signal] = [softened(sharp), softened(sharpSignal)];
  const contrast = contrastOf(pattern);
  const leftAt = (shift: number): number => mismatch(pattern, signal, reach + shift) / contrast;
  const costAt = (shift: number): number => leftAt(shift) + Math.min(0.08, (0.004 * Math.abs(shift)) / scale);
  const cheapest = (shifts: number[]): number =>
    shifts
      .filter((shift) => Math.abs(shift) <= reach)
      .map((shift) => ({ shift, cost: costAt(shift) }))
      .reduce((a, b) => (b.cost < a.cost ? b : a)).shift;
  const whole = cheapest(Array.from({ length: 2 * reach + 1 }, (_, at) => at - reach));
  const shift = cheapest(Array.from({ length: 15 }, (_, at) => whole + (at - 7) / 8));
  return { shift, left: leftAt(shift) };
}

/** The part of a side that its corners leave straight. */
export function straightPart(box: Box, axis: Axis, radius: number): [number, number] {
  const [from, length] = axis === 'x' ? [box.y, box.height] : [box.x, box.width];
  const inset = Math.min(length / 2 - 1, Math.max(radius, length * 0.15));
  return [from + inset, from + length - inset];
}

export interface Outline {
  box: Box;
  radii: number[];
  strokeWidth: number;
  isDashed: boolean;
}

/** Where one side of a box lies in the design, less where it lies in the capture. Undefined if either does not show it. */
export function findEdge(
  { built, design, scale }: Pair,
  { box, radii, strokeWidth, isDashed }: Outline,
  side: Side,
  expected: Edges,
): number | undefined {
  const axis = side % 2 ? 'y' : 'x';
  const half = Math.ceil(2.5 * scale + strokeWidth);
  const start = Math.round(edgesOf(box)[side]) - half;
  const [from, to] = straightPart(box, axis, Math.max(...radii));
  const pattern = profileAcross(built, axis, start, 2 * half, [from, to], isDashed);
  if (contrastOf(pattern) < VISIBLE) return undefined;

  const along: [number, number] =
    axis === 'x' ? [from + expected[1], to + expected[3]] : [from + expected[0], to + expected[2]];
  const middle = Math.round(expected[side]);
  let best: { offset: number; left: number } | undefined;
  for (const reach of [Math.ceil(REACH.near * scale), Math.ceil(REACH.far * scale)]) {
    const signal = profileAcross(design, axis, start + middle - reach, 2 * (half + reach), along, isDashed);
    const { shift, left } = bestShift(pattern, signal, reach, scale);
    const at = Math.round(reach + shift) * 3;
    // Further away, only an edge that looks the same can be the same.
    const counts =
      reach > REACH.near * scale + 1
        ? left < ALIKE.far
        : contrastOf(signal.subarray(at, at + pattern.length)) >= VISIBLE && Math.abs(shift) < reach;
    if (counts) best = { offset: middle + shift, left };
    if (best && best.left < ALIKE.near) break;
  }
  return best?.offset;
}

export interface StrokeReading {
  /** Levels beyond the colours on its two sides, summed across it. */
  ink: number;
  colour: Rgb;
  width: number;
  /** The colours on its two sides. */
  sides: [Rgb, Rgb];
  /** The share of the side's length that it covers, where the page's is dashed. */
  share?: number;
}

function readStroke(profile: Profile): StrokeReading {
  const colours = Array.from({ length: profile.length / 3 }, (_, at): Rgb => [
    profile[at * 3] ?? 0,
    profile[at * 3 + 1] ?? 0,
    profile[at * 3 + 2] ?? 0,
  ]);
  const [first = [0, 0, 0], last = first] = [colours[0], colours.at(-1)];
  const beyond = colours.map((colour) =>
    Math.max(
      ...([0, 1, 2] as const).map((at) =>
        Math.max(0, Math.min(first[at], last[at]) - colour[at], colour[at] - Math.max(first[at], last[at])),
      ),
    ),
  );
  const [ink, peak] = [beyond.reduce((sum, value) => sum + value, 0), Math.max(...beyond)];
  return {
    ink,
    colour: colours[beyond.indexOf(peak)] ?? first,
    width: peak && ink / peak,
    sides: [first, last],
  };
}

/** The stroke along one side of a box, in the capture and in the design. */
export function readStrokes(
  { built, design, scale }: Pair,
  { box, radii, strokeWidth, isDashed }: Outline,
  side: Side,
  offsets: Edges,
): [StrokeReading, StrokeReading] {
  const axis = side % 2 ? 'y' : 'x';
  const [outside, inside] = [Math.ceil(2 * scale + strokeWidth), Math.ceil(3 * scale + strokeWidth)];
  const start = Math.round(edgesOf(box)[side]) - (side < 2 ? outside : inside);
  const [from, to] = straightPart(box, axis, Math.max(...radii));
  const along: [number, number] =
    axis === 'x' ? [from + offsets[1], to + offsets[3]] : [from + offsets[0], to + offsets[2]];
  const read = (image: Pixels, at: number, [first, last]: [number, number]): StrokeReading => {
    const stroke = readStroke(profileAcross(image, axis, at, outside + inside, [first, last], isDashed));
    if (!isDashed) return stroke;
    const places = Array.from({ length: Math.max(1, Math.min(last - first, DASH_SAMPLES)) }, (_, step) => first + step);
    const inks = places.map(
      (place) => readStroke(profileAcross(image, axis, at, outside + inside, [place, place])).ink,
    );
    return { ...stroke, share: inks.filter((ink) => ink > stroke.ink / 2).length / inks.length };
  };
  return [read(built, start, [from, to]), read(design, start + Math.round(offsets[side]), along)];
}

function diagonal(image: Pixels, corner: Point, inward: Point, start: number, length: number): Profile {
  const profile = new Float32Array(length * 3);
  for (let step = 0; step < length; step++) {
    const [x, y] = [corner.x + inward.x * (start + step + 0.5) - 0.5, corner.y + inward.y * (start + step + 0.5) - 0.5];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    for (const [across, down] of [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ] as const) {
      const weight = (1 - Math.abs(left + across - x)) * (1 - Math.abs(top + down - y));
      colourNear(image, left + across, top + down).forEach(
        (value, channel) => (profile[step * 3 + channel] = (profile[step * 3 + channel] ?? 0) + value * weight),
      );
    }
  }
  return profile;
}

/** For each corner, clockwise from the top left, how much larger its radius is in the design. Undefined where that cannot be told. */
export function compareCorners(
  { built, design, scale }: Pair,
  { box, radii, strokeWidth, isDashed }: Outline,
  offsets: (number | undefined)[],
): (number | undefined)[] {
  const largest = Math.min(box.width, box.height) / 2;
  const edges = edgesOf(snap(box));
  return (
    [
      [0, 1],
      [2, 1],
      [2, 3],
      [0, 3],
    ] as const
  ).map(([across, down], at) => {
    const [dx, dy] = [offsets[across], offsets[down]];
    if (dx === undefined || dy === undefined || largest < 3 * scale || isDashed) return undefined;
    const [corner, inward] = [
      { x: edges[across], y: edges[down] },
      { x: across ? -1 : 1, y: down === 1 ? 1 : -1 },
    ];
    const half = Math.ceil(1.5 * scale + strokeWidth);
    const start = Math.round(Math.min(largest, radii[at] ?? 0) * CORNER_DEPTH) - half;
    const reach = Math.ceil(Math.min(largest, REACH.far * scale) * CORNER_DEPTH) + 1;
    const pattern = diagonal(built, corner, inward, start, 2 * half);
    if (contrastOf(pattern) < 2 * VISIBLE) return undefined;
    const signal = diagonal(design, { x: corner.x + dx, y: corner.y + dy }, inward, start - reach, 2 * (half + reach));
    const { shift, left } = bestShift(pattern, signal, reach, scale);
    return left < ALIKE.corner ? shift / CORNER_DEPTH : undefined;
  });
}
