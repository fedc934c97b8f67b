import { colourAt, eachPixel, pack, unpack, type Pixels } from '../image/pixels';
import { alphaOf, blend, contrast, distance, fromHex, toHex, type Rgb } from '../model/colour';
import { right, snap, toImage, type Box, type Point } from '../model/geometry';
import type { TextSample } from '../page/invariants/text';

const NEEDED = { usual: { normal: 4.5, large: 3 }, strict: { normal: 7, large: 4.5 } };
/** Glyphs cover under half of a line's box, so the pixel at this rank of distance from the ink is background. */
const BACKGROUND_RANK = 0.7;
const SAMPLES_PER_TILE = 150;

function backgroundOf(image: Pixels, tile: Box, ink: Rgb): Rgb | undefined {
  const stride = Math.ceil((tile.width * tile.height) / SAMPLES_PER_TILE) | 1;
  const ranked: number[] = [];
  let seen = 0;
  eachPixel(image, tile, (x, y) => {
    if (seen++ % stride) return;
    const colour = colourAt(image, x, y);
    ranked.push(distance(colour, ink) * 2 ** 24 + pack(colour));
  });
  const chosen = Float64Array.from(ranked).sort()[Math.floor(ranked.length * BACKGROUND_RANK)];
  return chosen === undefined ? undefined : unpack(chosen % 2 ** 24);
}

/** A line in pieces about twice as wide as it is tall, so that each end of a gradient is judged for itself. */
function tilesOf(line: Box): Box[] {
  const pieces = Math.max(1, Math.round(line.width / line.height / 2));
  const width = Math.ceil(line.width / pieces);
  return Array.from({ length: pieces }, (_, at) => ({
    ...line,
    x: Math.min(line.x + at * width, right(line) - width),
    width,
  }));
}

/** Measures each text's colour against the pixels that are really behind it. */
export function lowContrast(
  view: { pixels: Pixels; origin: Point; scale: number },
  samples: TextSample[],
  strict: boolean,
): { rule: 'contrast-aa'; text: string }[] {
  return samples.flatMap(({ label, lines, colour, large }) => {
    const needed = NEEDED[strict ? 'strict' : 'usual'][large ? 'large' : 'normal'];
    const readings = lines
      .flatMap((line) => tilesOf(snap(toImage(line, view))))
      .flatMap((tile) => {
        const behind = backgroundOf(view.pixels, tile, fromHex(colour));
        if (!behind) return [];
        const ink = blend(fromHex(colour), behind, alphaOf(colour));
        return [{ ink, behind, ratio: contrast(ink, behind) }];
      });
    const [worst] = readings.sort((a, b) => a.ratio - b.ratio);
    if (!worst || worst.ratio >= needed) return [];
    const ratio = Math.floor(worst.ratio * 100) / 100;
    return [
      {
        rule: 'contrast-aa' as const,
        text: `${label}: ${toHex(worst.ink)} on ${toHex(worst.behind)} is ${ratio}:1, and needs ${needed}:1`,
      },
    ];
  });
}
