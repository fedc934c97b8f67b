import { colourAt, eachPixel, mostCommon, pack, strideFor, unpack, type Pixels } from '../image/pixels';
import { distance, type Rgb } from '../model/colour';
import { bottom, right, type Box } from '../model/geometry';

export interface Images {
  reference: Pixels;
  candidate: Pixels;
}

export interface Recolouring {
  wanted: Rgb;
  found: Rgb;
  pixels: number;
  share: number;
}

/** The commonest way in which the pixels of `box` differ: from which colour to which. */
export function mainRecolouring({ reference, candidate }: Images, box: Box): Recolouring | undefined {
  const counts = new Map<number, number>();
  let differing = 0;
  eachPixel(candidate, box, (x, y) => {
    const [wanted, found] = [colourAt(reference, x, y), colourAt(candidate, x, y)];
    if (distance(wanted, found) <= 3) return;
    const key = pack(wanted) * 2 ** 24 + pack(found);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    differing++;
  });
  const [key, pixels] = mostCommon(counts);
  return pixels
    ? { wanted: unpack(Math.floor(key / 2 ** 24)), found: unpack(key % 2 ** 24), pixels, share: pixels / differing }
    : undefined;
}

/** The share of the candidate's pixels of `colour` in `box` that are another colour in the reference. */
export function replacedShare({ reference, candidate }: Images, box: Box, colour: Rgb): number {
  let [all, replaced] = [0, 0];
  eachPixel(candidate, box, (x, y) => {
    if (distance(colourAt(candidate, x, y), colour) > 1) return;
    all++;
    if (distance(colourAt(reference, x, y), colour) > 3) replaced++;
  });
  return all ? replaced / all : 0;
}

/** The shift, of up to `reach` pixels along one axis, that makes `box` of the candidate match the reference. */
export function displacement(
  { reference, candidate }: Images,
  box: Box,
  reach: number,
): { x: number; y: number } | undefined {
  const stride = strideFor(box, 4000);
  const cost = (dx: number, dy: number): number => {
    let total = 0;
    for (
      let y = Math.max(0, box.y, dy);
      y < Math.min(bottom(box), candidate.height, candidate.height + dy);
      y += stride
    )
      for (let x = Math.max(0, box.x, dx); x < Math.min(right(box), candidate.width, candidate.width + dx); x += stride)
        total += distance(colourAt(candidate, x, y), colourAt(reference, x - dx, y - dy));
    return total;
  };
  let best = { x: 0, y: 0, cost: cost(0, 0) * 0.35 };
  for (let step = 1; step <= Math.min(reach, box.width, box.height); step++)
    for (const [x, y] of [
      [step, 0],
      [-step, 0],
      [0, step],
      [0, -step],
    ] as const) {
      const here = cost(x, y);
      if (here < best.cost) best = { x, y, cost: here };
    }
  return best.x || best.y ? best : undefined;
}
