import { bottom, centreOf, fromEdges, holds, right, type Box } from '../../model/geometry';
import type { Layer } from '../../model/layer';
import { edgesOf, mapEdges } from '../../model/edges';
import { MATCH } from '../limits';

/** A layer, with the one above it. */
export interface LayerNode {
  layer: Layer;
  parent?: LayerNode;
}

export function nodesOf(layer: Layer, parent?: LayerNode): LayerNode[] {
  const node = { layer, parent };
  return [node, ...(layer.children ?? []).flatMap((child) => nodesOf(child, node))];
}

export const lineageOf = (node: LayerNode | undefined): LayerNode[] => (node ? [node, ...lineageOf(node.parent)] : []);

/** A place that the design and the page are known to share. */
export interface Anchor {
  design: Box;
  page: Box;
}

/** Where a box of the design is expected in the page: each edge has moved as the nearest anchor has. `frame` is the whole. */
export function expectedBox(box: Box, anchors: Anchor[], frame: Anchor): Box {
  const edges = edgesOf(box);
  const centre = centreOf(box);
  const inside = anchors.filter(({ design }) => holds(box, design));
  const nearest = (among: Anchor[], cost: (anchor: Anchor) => number): Anchor =>
    among.reduce((a, b) => (cost(b) < cost(a) ? b : a), among[0] ?? frame);
  const away = ({ design }: Anchor): number =>
    Math.max(0, design.x - centre.x, centre.x - right(design)) +
    MATCH.rowWeight * Math.max(0, design.y - centre.y, centre.y - bottom(design));
  const beside = inside.length ? undefined : nearest(anchors, away);
  const [left, top, toX, toY] = mapEdges((side) => {
    const from = ({ design }: Anchor): number => Math.abs(edges[side] - edgesOf(design)[side]);
    const near = beside ?? nearest(inside, from);
    const shift = ({ design, page }: Anchor, own = side): number => edgesOf(page)[own] - edgesOf(design)[own];
    if (from(frame) <= (beside ? Math.min(MATCH.nearFrame, away(near)) : from(near)) && (!beside || side % 2 === 0))
      return edges[side] + shift(frame);
    return edges[side] + (beside ? shift(near, side % 2 ? 1 : centre.x > right(near.design) ? 2 : 0) : shift(near));
  });
  return fromEdges(left, top, toX, toY);
}

/** Pairs each of `wanted` with one of `found`, the cheapest pairs first. An infinite cost rules a pair out. */
export function pairUp<Wanted, Found>(
  wanted: Wanted[],
  found: Found[],
  cost: (one: Wanted, other: Found) => number,
): Map<Wanted, Found> {
  const options: { one: Wanted; other: Found; value: number }[] = [];
  for (const one of wanted)
    for (const other of found) {
      const value = cost(one, other);
      if (value < Infinity) options.push({ one, other, value });
    }
  const [pairs, taken] = [new Map<Wanted, Found>(), new Set<Found>()];
  for (const { one, other } of options.sort((a, b) => a.value - b.value))
    if (!pairs.has(one) && !taken.has(other)) {
      pairs.set(one, other);
      taken.add(other);
    }
  return pairs;
}
