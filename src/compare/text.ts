import type { Pixels } from '../image/pixels';
import { distance } from '../model/colour';
import { grow, move, union, type Box } from '../model/geometry';
import { blurred, coverageOf, inkOf, rowSums, type Coverage, type Ink } from './coverage';
import { EXPORT, TEXT } from './limits';

/** A line of live text, in image pixels. */
export interface Line {
  box: Box;
  fontSize: number;
}

export type TextDifference =
  | { kind: 'colour'; box: Box; reference: Ink; candidate: Ink }
  | { kind: 'glyphs'; box: Box; line: Box }
  /** Not a change: the same words, drawn a little differently. `ink` is the candidate's amount over the reference's. */
  | { kind: 'shape'; box: Box; ink: number };

function shiftsUpTo(reach: number, step: number): number[] {
  const steps = Math.ceil(reach / step);
  return Array.from({ length: 2 * steps + 1 }, (_, at) => (at - steps) * step).sort(
    (a, b) => Math.abs(a) - Math.abs(b),
  );
}

/** A line drifts up or down as a whole. */
function verticalDrift(
  reference: Coverage,
  candidate: Coverage,
  sigma: number,
  shifts: number[],
  gain: number,
): number {
  const wanted = blurred(rowSums(reference), 'y', sigma).data;
  const rows = rowSums(candidate);
  const costs = shifts.map((shift) =>
    blurred(rows, 'y', sigma, shift).data.reduce((sum, value, y) => sum + (value * gain - (wanted[y] ?? 0)) ** 2, 0),
  );
  return shifts[costs.indexOf(Math.min(...costs))] ?? 0;
}

/**
 * For each column, the largest difference that is left when the stretch around it is allowed its best drift. Pixels
 * that agree where they stand, such as a border beside the text, need no drift.
 */
function residuals(
  reference: Coverage,
  candidate: Coverage,
  inner: Box,
  fontSize: number,
  drift: number,
  gain: number,
): Float32Array {
  const { width } = reference;
  const sigma = Math.max(TEXT.minBlur, fontSize * TEXT.blur);
  const shifts = shiftsUpTo(drift, sigma / 2);
  const wanted = blurred(blurred(reference, 'y', sigma), 'x', sigma).data;
  const standing = blurred(blurred(candidate, 'y', sigma), 'x', sigma).data;
  const levelled = blurred(candidate, 'y', sigma, verticalDrift(reference, candidate, sigma, shifts, gain));
  const half = Math.ceil((fontSize * TEXT.window) / 2);

  const bestCost = new Float32Array(width).fill(Infinity);
  const worst = new Float32Array(width);
  for (const shift of shifts) {
    const moved = blurred(levelled, 'x', sigma, shift).data;
    const costUpTo = new Float32Array(width + 1);
    const peaks = new Float32Array(width);
    for (let x = 0; x < width; x++) {
      let [cost, peak] = [0, 0];
      for (let at = inner.y * width + x, end = (inner.y + inner.height) * width; at < end; at += width) {
        const difference = Math.abs((moved[at] ?? 0) * gain - (wanted[at] ?? 0));
        cost += difference * difference;
        peak = Math.max(peak, Math.min(difference, Math.abs((standing[at] ?? 0) - (wanted[at] ?? 0))));
      }
      costUpTo[x + 1] = (costUpTo[x] ?? 0) + cost;
      peaks[x] = peak;
    }
    for (let x = 0; x < width; x++) {
      const cost = (costUpTo[Math.min(width, x + half + 1)] ?? 0) - (costUpTo[Math.max(0, x - half)] ?? 0);
      if (cost >= (bestCost[x] ?? 0)) continue;
      bestCost[x] = cost;
      worst[x] = peaks[x] ?? 0;
    }
  }
  // Blurring lowers a thin stroke, so differences are measured against the strokes as they are after it.
  const stroke = wanted.reduce((high, value) => Math.max(high, value), 0.3);
  return worst.map((value, x) => (x < inner.x - drift || x >= inner.x + inner.width + drift ? 0 : value / stroke));
}

const total = ({ data }: Coverage): number => data.reduce((sum, value) => sum + value, 0);

/** Compares one line of text from two rasterisers, whose glyphs may drift but not change. */
export function compareLine(
  referenceImage: Pixels,
  candidateImage: Pixels,
  { box, fontSize }: Line,
  scale: number,
): TextDifference | undefined {
  const [reference, candidate] = [inkOf(referenceImage, box), inkOf(candidateImage, box)];
  const inkContrast = ({ ink, paper }: Ink): number => distance(ink, paper);
  const fullInk = Math.max(inkContrast(reference), inkContrast(candidate));
  const bothWritten = Math.min(inkContrast(reference), inkContrast(candidate)) > EXPORT.thick * 2;
  if (fullInk <= EXPORT.thick) return undefined;
  if (
    bothWritten &&
    distance(reference.ink, candidate.ink) >
      (fontSize >= TEXT.solidFrom ? TEXT.ink : Math.max(TEXT.ink, (TEXT.thinInk * fullInk) / 255))
  )
    return { kind: 'colour', box, reference, candidate };

  const drift = TEXT.drift * scale;
  const margin = Math.ceil(drift * 2 + fontSize * TEXT.blur * 3) + 2;
  const surroundings = grow(box, margin);
  // One paper for both, or a gradient would give each its own.
  const [wanted, found] = [referenceImage, candidateImage].map((image) =>
    coverageOf(image, surroundings, candidate.paper, fullInk),
  ) as [Coverage, Coverage];
  const near = grow(box, Math.ceil(drift));
  const ink =
    total(coverageOf(candidateImage, near, candidate.paper, fullInk)) /
    Math.max(1, total(coverageOf(referenceImage, near, candidate.paper, fullInk)));
  const gain = 1 / Math.min(1.5, Math.max(1 / 1.5, ink));

  const left = residuals(wanted, found, move(box, -surroundings.x, -surroundings.y), fontSize, drift, gain);
  const changed = union(
    [...left].map((value, x) => (value > TEXT.changed ? { ...box, x: surroundings.x + x, width: 1 } : undefined)),
  );
  if (changed) return { kind: 'glyphs', box: changed, line: box };
  return Math.abs(Math.log(ink)) > TEXT.reweighted || left.some((value) => value > TEXT.reshaped)
    ? { kind: 'shape', box, ink }
    : undefined;
}
