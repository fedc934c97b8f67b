import { colourAt, commonColour, eachPixel, type Pixels } from '../image/pixels';
import { distance } from '../model/colour';
import { grow, roundOut, type Box } from '../model/geometry';
import { EXPORT } from './limits';

/** The reference as it is compared: under a mask it shows what the candidate shows, unless something is drawn on top. */
export function withMasks(reference: Pixels, candidate: Pixels, masks: Box[]): Pixels {
  if (!masks.length) return reference;
  const data = Buffer.from(reference.data);
  for (const mask of masks) {
    const behind = commonColour(candidate, roundOut(mask));
    eachPixel(reference, grow(roundOut(mask), 1), (x, y) => {
      const shown = colourAt(candidate, x, y);
      if (distance(shown, behind) <= EXPORT.strong / 2) data.set(shown, (y * reference.width + x) * 3);
    });
  }
  return { ...reference, data };
}
