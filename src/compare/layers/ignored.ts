import { area, centreOf, holds, union, type Box } from '../../model/geometry';
import { isNamed, type Layer, type LayerTree } from '../../model/layer';
import type { Shape } from '../../model/shape';
import { MATCH } from '../limits';
import { componentIn, match, type PageFacts } from './match';
import { lineageOf, type LayerNode } from './pairs';

/** An ignored layer's box, and what the page has in its place. */
export interface Ignored {
  design: Box;
  /** Where the layer is expected in the page. */
  place: Box;
  /** The box around `shapes`, if there are any. */
  page?: Box;
  shapes: Shape[];
}

export interface Remaining {
  root: Layer;
  facts: PageFacts;
  ignored: Ignored[];
}

/** The design without the layers that the rung ignores, and the page without what it has in their place. */
export function withoutIgnored(
  { root, ignore = [] }: Pick<LayerTree, 'root' | 'ignore'>,
  facts: PageFacts,
  ownWords = false,
): Remaining {
  if (!ignore.length) return { root, facts, ignored: [] };
  const isIgnored = (layer: Layer): boolean => layer !== root && ignore.some((name) => isNamed(layer, name));
  const { nodes, texts, icons, boxes, inPage } = match(componentIn(root, facts.frame), facts, ownWords);
  const owners = new Map<Shape, LayerNode>([
    ...texts.flatMap((pair) => pair.runs.flatMap(({ lines }) => lines.map((line) => [line, pair.nodes[0]] as const))),
    ...[...icons].map(([node, shape]) => [shape, node] as const),
    ...[...boxes].flatMap(([wanted, found]) => found.parts.map(({ owner }) => [owner, wanted.parts[0].owner] as const)),
  ]);
  const tops = nodes.filter((node) => lineageOf(node).findLast(({ layer }) => isIgnored(layer)) === node);
  const ignored = tops.map((node) => {
    const place = inPage(node.layer.box);
    const isThere = ({ box }: Shape): boolean =>
      holds(place, { ...centreOf(box), width: 0, height: 0 }) && area(box) <= area(place) * MATCH.iconGrowth;
    const shapes = facts.shapes.filter((shape) =>
      owners.has(shape) ? lineageOf(owners.get(shape)).includes(node) : isThere(shape),
    );
    return { design: node.layer.box, place, shapes, page: union(shapes.map(({ box }) => box)) };
  });
  const gone = new Set(ignored.flatMap(({ shapes }) => shapes));
  const pruned = (layer: Layer): Layer => ({
    ...layer,
    children: layer.children?.filter((child) => !isIgnored(child)).map(pruned),
  });
  return { ignored, root: pruned(root), facts: { ...facts, shapes: facts.shapes.filter((shape) => !gone.has(shape)) } };
}
