import { colourAt, eachPixel } from '../image/pixels';
import { distance } from '../model/colour';
import { bottom, fromEdges, holds, join, right, snap, toImage, type Box } from '../model/geometry';
import { edgesOf, mapEdges } from '../model/edges';
import type { Edges } from '../model/shape';
import { clip, snapTo, type View } from './clip';
import type { Framed } from './frame';

/** Levels from which paint beside a component can be seen, as for any other region. */
const VISIBLE = 6;

function showsPaint(view: View, outer: Box, inner: Box): boolean {
  const [all, own] = [snap(toImage(outer, view)), snap(toImage(inner, view))];
  const strips = [
    fromEdges(all.x, all.y, right(all), own.y),
    fromEdges(all.x, bottom(own), right(all), bottom(all)),
    fromEdges(all.x, own.y, own.x, bottom(own)),
    fromEdges(right(own), own.y, right(all), bottom(own)),
  ];
  let shows = false;
  for (const strip of strips)
    eachPixel(view.pixels, strip, (x, y) => (shows ||= distance(colourAt(view.pixels, x, y), view.padding) > VISIBLE));
  return shows;
}

/**
 * Takes the whole extent of a component that paints beyond the box which its export shows, as with a ring that the
 * design has not. `overhang` is how far that reaches beyond each edge, in pixels of the image.
 */
export async function withOverhang(
  view: View,
  framed: Framed,
  subject: { box: Box; extent: Box },
  density: number,
): Promise<Framed & { overhang?: Edges }> {
  const [box, { rule, scale }] = [snapTo(subject.box, density), framed.framing];
  const extent = join(box, snapTo(subject.extent, density));
  if (rule !== 'box' || holds(box, extent, 0) || !showsPaint(view, extent, box)) return framed;
  const overhang = mapEdges((side) => Math.round(Math.abs(edgesOf(extent)[side] - edgesOf(box)[side]) * scale));
  return { ...(await clip(view, extent, scale)), framing: { rule: 'extent', scale }, overhang };
}
