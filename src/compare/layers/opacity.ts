import { ancestry, type ElementNode } from '../../model/element-tree';
import { area } from '../../model/geometry';
import type { LayerChange } from './proposals';

const isFaded = ({ property }: LayerChange): boolean => property === 'opacity';

/** All inside a faded element has its opacity. It is that element's fault alone, and a patch on each would fade it twice. */
export function withOpacitiesOnce(changes: LayerChange[], elements: ElementNode[]): LayerChange[] {
  const faded = changes.filter(isFaded);
  const isInherited = ({ shape, from, to }: LayerChange): boolean => {
    const above = ancestry(elements[shape?.element ?? -1]).slice(shape?.pseudo ? 0 : 1);
    return faded.some(
      (other) =>
        other.from === from &&
        other.to === to &&
        !other.shape?.pseudo &&
        above.some(({ index }) => index === other.shape?.element),
    );
  };
  const onOwner = (change: LayerChange): LayerChange => {
    const { shape, to } = change;
    const owner = ancestry(elements[shape?.element ?? -1]).find(({ styles }) => styles.opacity === to);
    return owner ? { ...change, shape: { element: owner.index }, region: owner.box } : change;
  };
  // Of an element's box and its text, the first is named.
  const sizeOf = ({ layer }: LayerChange): number => (layer ? area(layer.box) : 0);
  const own = faded.filter((change) => !isInherited(change)).sort((a, b) => sizeOf(b) - sizeOf(a));
  return [...own.map(onOwner), ...changes.filter((change) => !isFaded(change))];
}
