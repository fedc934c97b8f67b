import { crop, totalDifference, type Pixels } from '../image/pixels';
import { resize } from '../image/png';
import type { Framing } from '../model/capture';
import type { Rgb } from '../model/colour';
import { scaleBox, snap, toImage, type Box, type Point, type Size } from '../model/geometry';

/** A screenshot, and where on the page it was taken. */
export interface View {
  pixels: Pixels;
  origin: Point;
  scale: number;
  padding: Rgb;
}

/** Rounds each edge to a pixel of the screen that the page was laid out on, as the browser did when it painted. */
export const snapTo = (box: Box, density: number): Box => scaleBox(snap(scaleBox(box, density)), 1 / density);

export interface Clip {
  pixels: Pixels;
  origin: Point;
}

type Fit = NonNullable<Framing['fit']>;

const NO_FIT: Fit = { cut: { x: 0, y: 0, width: 0, height: 0 }, size: { width: 0, height: 0 } };

const finalSize = (area: Size, view: View, scale: number): Size => ({
  width: Math.round((area.width * scale) / view.scale),
  height: Math.round((area.height * scale) / view.scale),
});

/** Cuts a box of the page out of a screenshot, at `scale`. */
export async function clip(view: View, box: Box, scale: number, fit: Fit = NO_FIT): Promise<Clip> {
  const own = snap(toImage(box, view));
  const area = {
    x: own.x + fit.cut.x,
    y: own.y + fit.cut.y,
    width: Math.max(1, own.width + fit.cut.width),
    height: Math.max(1, own.height + fit.cut.height),
  };
  const { width, height } = finalSize(own, view, scale);
  const size = { width: Math.max(1, width + fit.size.width), height: Math.max(1, height + fit.size.height) };
  return {
    pixels: await resize(crop(view.pixels, area, view.padding), size),
    origin: { x: view.origin.x + area.x / view.scale, y: view.origin.y + area.y / view.scale },
  };
}

/** The ways to absorb `slack` pixels along one axis: align at the start, stretch, align at the end, or centre. */
const absorptions = (slack: number): [shift: number, growth: number][] =>
  slack
    ? [
        [0, slack],
        [0, 0],
        [-slack, slack],
        [-Math.round(slack / 2), slack],
      ]
    : [];

/** Cuts `box` to exactly the export's size, in whichever way resembles the export most. */
export async function clipToFit(view: View, box: Box, scale: number, exported: Pixels): Promise<Clip & { fit: Fit }> {
  const own = snap(toImage(box, view));
  const natural = finalSize(own, view, scale);
  const size = { width: exported.width - natural.width, height: exported.height - natural.height };
  const slack = (side: keyof Size): number => Math.round((exported[side] * view.scale) / scale) - own[side];
  const attempt = async (area: Box): Promise<Clip & { fit: Fit; cost: number }> => {
    const result = await clip(view, box, scale, { cut: area, size });
    return { ...result, fit: { cut: area, size }, cost: totalDifference(result.pixels, exported) };
  };

  let best = await attempt({ x: 0, y: 0, width: slack('width'), height: slack('height') });
  for (const [position, side] of [
    ['x', 'width'],
    ['y', 'height'],
  ] as const) {
    const start = best.fit.cut;
    for (const [shift, growth] of absorptions(slack(side)).slice(1)) {
      const next = await attempt({ ...start, [position]: shift, [side]: growth });
      if (next.cost < best.cost) best = next;
    }
  }
  return best;
}
