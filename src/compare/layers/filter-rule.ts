import { ancestry, type ElementNode } from '../../model/element-tree';
import type { Shape } from '../../model/shape';
import { lineageOf, type LayerNode } from './pairs';
import { changeFrom, type LayerChange } from './proposals';

/** A drop shadow is the shadow rule's. */
const RECOLOURS = /(brightness|contrast|grayscale|hue-rotate|invert|opacity|saturate|sepia)\(/;

/**
 * With no pixels to judge it, a filter would go unseen. Over a box or a text that is given the design's own colours, it
 * can only paint other ones. An icon or a picture is left out, as a theme may well recolour that with a filter.
 */
export function filterChanges(
  pairs: [node: LayerNode, shape: Shape][],
  elements: ElementNode[],
  proposed: LayerChange[],
): LayerChange[] {
  return pairs.flatMap(([node, shape]) => {
    const filtered = ancestry(elements[shape.element]).find(({ styles }) => RECOLOURS.test(styles.filter ?? ''));
    const isRead = !node.layer.hasUnknownColour && lineageOf(node).every(({ layer }) => !layer.unread);
    const isRight = !proposed.some(({ layer, from }) => layer === node.layer && from?.includes('#'));
    if (!filtered || !isRead || !isRight) return [];
    const difference = { property: 'filter', from: 'none', to: filtered.styles.filter ?? '' };
    return [changeFrom(node.layer, { element: filtered.index, box: filtered.box }, difference)];
  });
}
