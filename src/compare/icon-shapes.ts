import { colourAt, commonColour, eachPixel, type Pixels } from '../image/pixels';
import { distance } from '../model/colour';
import { centreOf, grow, snap, type Box } from '../model/geometry';
import { blurred, sumOf, type Coverage } from './export/coverage';
import { EXPORT, TEXT } from './limits';

/** CSS pixels: the blur that hides an outline's anti-aliasing, and how far the two may lie apart. */
const [BLUR, REACH] = [0.6, 1.5];
/** The share of their ink that two drawings of one icon may have apart. */
const UNLIKE = 0.02;

/** How far each pixel is from the ground, as a share of the furthest. It is the same in any two colours. */
function inkIn(image: Pixels, box: Box): Coverage | undefined {
  const paper = commonColour(image, grow(box, 1));
  const data = new Float32Array(box.width * box.height);
  eachPixel(image, box, (x, y) => (data[(y - box.y) * box.width + x - box.x] = distance(colourAt(image, x, y), paper)));
  const most = data.reduce((a, b) => Math.max(a, b), 0);
  return most > EXPORT.strong
    ? { data: data.map((value) => value / most), width: box.width, height: box.height }
    : undefined;
}

/** The share of their ink in which two icons differ, where they lie best on each other. Undefined if either shows too faintly. */
export function shapeDifference(
  [design, there]: [Pixels, Box],
  [built, here]: [Pixels, Box],
  scale: number,
): number | undefined {
  const { width, height } = snap(grow({ ...here, x: 0, y: 0 }, scale));
  const around = (box: Box): Box => {
    const { x, y } = centreOf(box);
    return { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height };
  };
  const [wanted, found] = [inkIn(design, around(there)), inkIn(built, around(here))];
  if (!wanted || !found) return undefined;
  const sigma = Math.max(TEXT.minBlur, BLUR * scale);
  const target = blurred(blurred(wanted, 'y', sigma), 'x', sigma).data;
  const gain = sumOf(wanted.data) / sumOf(found.data);
  const shifts = [-1, -2 / 3, -1 / 3, 0, 1 / 3, 2 / 3, 1].map((share) => share * REACH * scale);
  const differences = shifts.flatMap((down) => {
    const levelled = blurred(found, 'y', sigma, down);
    return shifts.map((across) =>
      blurred(levelled, 'x', sigma, across).data.reduce(
        (sum, value, at) => sum + Math.max(0, Math.abs(value * gain - (target[at] ?? 0)) - TEXT.changed),
        0,
      ),
    );
  });
  return Math.min(...differences) / sumOf(target);
}

export const isOtherShape = (difference: number): boolean => difference > UNLIKE;
