import { ancestry, type ElementNode } from '../../model/element-tree';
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
  return changes.flatMap((change) => (!isFaded(change) ? [change] : isInherited(change) ? [] : [onOwner(change)]));
}
