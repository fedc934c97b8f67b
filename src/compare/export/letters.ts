import { TEXT } from '../limits';
import type { Coverage } from './coverage';

/** The ink that a shift of half a pixel would move. It lies along the edges, where rasterisers disagree. */
export function edgeInk({ data, width }: Coverage): number {
  let moved = 0;
  for (let at = width; at < data.length; at++) {
    const own = data[at] ?? 0;
    moved += Math.abs(own - (data[at - 1] ?? 0)) + Math.abs(own - (data[at - width] ?? 0));
  }
  return moved / 4;
}

/** The blank columns between letters, to a part of a pixel. */
function gapsIn({ data, width }: Coverage): { from: number; to: number }[] {
  const peaks = new Float32Array(width);
  for (let row = 0, end = width | 0; row < data.length; row += end)
    for (let x = 0; x < end; x++) if ((data[row + x] ?? 0) > (peaks[x] ?? 0)) peaks[x] = data[row + x] ?? 0;
  const crossings: number[] = [];
  for (let x = 1; x < width; x++) {
    const [before, here] = [(peaks[x - 1] ?? 0) - 0.5, (peaks[x] ?? 0) - 0.5];
    if (before < 0 !== here < 0 && (crossings.length || here >= 0)) crossings.push(x + before / (before - here));
  }
  return crossings.flatMap((to, at) => (at && at % 2 === 0 ? [{ from: crossings[at - 1] ?? to, to }] : []));
}

/** Fewer gaps could all differ one way by chance. One in this many may be a kerned pair. */
const GAPS = { least: 3, kerned: 8 };

/**
 * The pixels by which all letters lie further apart on one side, and by which most do in the reference. Two versions of a font differ by more in some gaps,
 * but not in all of them, and not all one way. `stretch` is by how much the reference was narrowed.
 */
export function spacingDifference(
  reference: Coverage,
  candidate: Coverage,
  stretch: number,
): { least: number; usual: number } {
  const wanted = gapsIn(reference);
  // Letters that touch on one side have no gap to compare.
  const wider = gapsIn(candidate).flatMap(({ from, to }) => {
    const same = wanted.find((gap) => gap.from < to + 1 && gap.to > from - 1);
    return same ? [(same.to - same.from) * stretch - (to - from)] : [];
  });
  if (wider.length < GAPS.least) return { least: 0, usual: 0 };
  wider.sort((a, b) => a - b);
  const odd = Math.floor(wider.length / GAPS.kerned);
  return { least: Math.max(wider[odd] ?? 0, -(wider.at(-1 - odd) ?? 0)), usual: wider[wider.length >> 1] ?? 0 };
}

/** The share of a line's height above which no underline lies. */
const BASELINE = 0.7;
/** The share by which the ink varies along a rule, from one pixel to the next. */
const EVEN = 0.1;

/** The rows in which most of a line has even runs of ink that are longer than a letter. */
export function underlineRows({ data, width, height }: Coverage, fontSize: number): number[] {
  const shortest = Math.min(fontSize * TEXT.window, width / 2);
  const ruled = (y: number): number => {
    let [total, run] = [0, 0];
    for (let at = y * width + 1, end = (y + 1) * width; at <= end; at++) {
      const own = at < end ? (data[at] ?? 0) : 0;
      if (own > TEXT.inked && Math.abs(own - (data[at - 1] ?? 0)) <= own * EVEN) run++;
      else [total, run] = [total + (run >= shortest ? run : 0), 0];
    }
    return total;
  };
  return Array.from({ length: height }, (_, y) => y).filter((y) => y > height * BASELINE && ruled(y) >= width / 2);
}
