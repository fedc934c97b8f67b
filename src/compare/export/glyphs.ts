import { TEXT } from '../limits';
import { blurred, type Coverage } from './coverage';

export interface GlyphFit {
  /** For each column, how far its glyph lies off its place in the reference. */
  drifts: Float32Array;
  /** For each column, the share of an em squared that is another shape in the stretch around it. */
  unlike: Float32Array;
}

/** What a stretch with no ink may cost, as a share of nothing would allow it none. */
const BLANK_COST = 1e-3;

function shiftsUpTo(reach: number, step: number): number[] {
  const steps = Math.ceil(reach / step);
  return Array.from({ length: 2 * steps + 1 }, (_, at) => (at - steps) * step).sort(
    (a, b) => Math.abs(a) - Math.abs(b),
  );
}

/** Sums each run of `half` values either way. */
function windowed(values: Float32Array, half: number): Float32Array {
  const upTo = new Float32Array(values.length + 1);
  values.forEach((value, at) => (upTo[at + 1] = (upTo[at] ?? 0) + value));
  return values.map(
    (_, at) => (upTo[Math.min(values.length, at + half + 1)] ?? 0) - (upTo[Math.max(0, at - half)] ?? 0),
  );
}

/** Lets each stretch of about one glyph find its own drift, and measures what still differs. `gain` evens out the ink. The `margin` at each end holds what lies beside the line, and is only there to be blurred. */
export function fitGlyphs(
  reference: Coverage,
  candidate: Coverage,
  margin: number,
  fontSize: number,
  gain: number,
): GlyphFit {
  const width = reference.width | 0;
  const sigma = Math.max(TEXT.minBlur, fontSize * TEXT.blur);
  const wanted = blurred(blurred(reference, 'y', sigma), 'x', sigma).data;
  const levelled = blurred(candidate, 'y', sigma);
  const half = Math.ceil((fontSize * TEXT.window) / 2);
  // Blurring lowers a thin stroke, so differences are measured against the strokes as they are after it.
  let peak = 0.3;
  for (let at = 0; at < wanted.length; at++) peak = Math.max(peak, wanted[at] ?? 0);
  const limit = TEXT.changed * peak;

  const [bestCost, drifts, over] = [
    new Float32Array(width).fill(Infinity),
    new Float32Array(width),
    new Float32Array(width),
  ];
  const inks = new Float32Array(width);
  for (let row = 0; row < wanted.length; row += width)
    for (let x = 0; x < width; x++) inks[x] = (inks[x] ?? 0) + (wanted[row + x] ?? 0) ** 2;
  const goodEnough = windowed(inks, half).map((ink) => ink * TEXT.inPlace + BLANK_COST);
  for (const shift of shiftsUpTo(TEXT.drift * fontSize, sigma * 0.7)) {
    if (bestCost.every((cost, x) => cost <= (goodEnough[x] ?? 0))) break;
    const moved = blurred(levelled, 'x', sigma, shift).data;
    const [costs, excess] = [new Float32Array(width), new Float32Array(width)];
    const [from, to] = [margin + Math.max(0, Math.ceil(-shift)), width - margin - Math.max(0, Math.ceil(shift))];
    for (let row = 0; row < wanted.length; row += width)
      for (let x = margin | 0, end = (width - margin) | 0; x < end; x++) {
        const difference = Math.abs((moved[row + x] ?? 0) * gain - (wanted[row + x] ?? 0));
        if (difference === 0) continue;
        costs[x] = (costs[x] ?? 0) + difference * difference;
        if (difference > limit && x >= from && x < to) excess[x] = (excess[x] ?? 0) + difference / limit - 1;
      }
    windowed(costs, half).forEach((cost, x) => {
      if (cost >= (bestCost[x] ?? 0) * 0.98) return;
      bestCost[x] = cost;
      drifts[x] = -shift;
      over[x] = excess[x] ?? 0;
    });
  }
  return { drifts, unlike: windowed(over, half).map((value) => value / fontSize ** 2) };
}
