import type { DesignChange } from '../../model/design-change';
import { apart, formatSize, round } from '../../model/geometry';
import { groupBy } from '../../model/group';
import { layersIn, type Layer } from '../../model/layer';
import { changedBindings, changedValues } from './layer-values';

/** CSS pixels below which a box is where it was. */
const STILL = 0.5;

/** Properties that size a layer, and so move others. */
const LAYS_OUT = /^(padding|gap|border$|border-(?!radius)|font|line-height|letter-spacing|text-transform)/;

const wordsOf = ({ runs = [] }: Layer): string => runs.map(({ text }) => text).join('');
const placeOf = ({ box }: Layer): number[] => [box.x, box.y, box.width, box.height].map((value) => round(value));
const sortOf = ({ kind }: Layer): string => (kind === 'frame' ? 'box' : kind);

/** What identifies a layer, the surest first. Figma's ids do not, as a layer that is drawn anew has another. */
const IDENTITIES: ((layer: Layer) => unknown[] | undefined)[] = [
  (layer) => [layer.name, wordsOf(layer), placeOf(layer)],
  (layer) => [wordsOf(layer), placeOf(layer), layer.kind],
  (layer) => [layer.name, layersIn(layer).map(wordsOf).join()],
  (layer) => (layer.runs ? [wordsOf(layer)] : undefined),
  (layer) => [layer.name],
  // A text's name follows its words.
  (layer) => placeOf(layer).slice(0, 2),
];

/** For each layer of `after`, the one of `before` that it was. */
function pairLayers(before: Layer, after: Layer): Map<Layer, Layer> {
  const pairs = new Map([[after, before]]);
  const open = new Set(layersIn(before).slice(1));
  for (const identityOf of IDENTITIES) {
    const keysOf = (layer: Layer): string[] => {
      const identity = identityOf(layer);
      return identity ? [JSON.stringify([sortOf(layer), identity])] : [];
    };
    const candidates = groupBy([...open], keysOf);
    for (const layer of layersIn(after).filter((one) => !pairs.has(one))) {
      const was = candidates.get(keysOf(layer)[0] ?? '')?.shift();
      if (was) pairs.set(layer, was);
      if (was) open.delete(was);
    }
  }
  return pairs;
}

/** The outermost layers that have no counterpart. A frame that only groups others is none of them. */
function unpaired(layer: Layer, paired: Set<Layer>): Layer[] {
  const isWhole = layersIn(layer).every((one) => !paired.has(one));
  const inner = isWhole ? [] : (layer.children ?? []).flatMap((child) => unpaired(child, paired));
  return isWhole || (!paired.has(layer) && layer.kind !== 'frame') ? [layer, ...inner] : inner;
}

const isResized = ({ box: a }: Layer, { box: b }: Layer, side: 'width' | 'height'): boolean =>
  Math.abs(a[side] - b[side]) >= STILL;

/** The layers that were sized or moved. What only followed one of them is left out. */
function changedGeometry(pairs: Map<Layer, Layer>, isReflowed: boolean): [Layer, DesignChange][] {
  const all = [...pairs].filter(([layer, was]) => apart(layer.box, was.box) >= STILL);
  const isSet = ([layer, was]: [Layer, Layer]): boolean =>
    (['width', 'height'] as const).some((side, axis) => isResized(layer, was, side) && layer.fixed?.[axis]);
  const resized = all.filter(([layer, was]) => isResized(layer, was, 'width') || isResized(layer, was, 'height'));
  const innermost = resized.filter(
    ([layer]) => !resized.some(([other]) => other !== layer && layersIn(layer).includes(other)),
  );
  const sized = isReflowed || resized.some(isSet) ? resized.filter(isSet) : innermost;
  if (isReflowed || resized.length)
    return sized.map(([layer, was]) => [layer, { kind: 'size', from: formatSize(was.box), to: formatSize(layer.box) }]);
  const carried = new Set(all.flatMap(([layer]) => layersIn(layer).slice(1)));
  const cornerOf = ({ box }: Layer): string => `${round(box.x)},${round(box.y)}`;
  return all
    .filter(([layer]) => !carried.has(layer))
    .map(([layer, was]) => [layer, { kind: 'move', from: cornerOf(was), to: cornerOf(layer) }]);
}

export interface LayerDiff {
  /** What looks different. */
  changes: DesignChange[];
  /** What is bound to another variable, and has the same value. */
  rebound: DesignChange[];
  /** Layers lie elsewhere, so the two images cannot be laid over each other. */
  hasMoved: boolean;
}

export function diffLayers(before: Layer, after: Layer): LayerDiff {
  const pairs = pairLayers(before, after);
  const located = (layer: Layer, change: DesignChange): DesignChange => ({
    ...change,
    layer: layer === after ? undefined : layer.name,
    region: layer.box,
  });
  const changes: DesignChange[] = [
    ...unpaired(after, new Set(pairs.keys())).map((layer) => located(layer, { kind: 'added' })),
    ...unpaired(before, new Set(pairs.values())).map((layer) => located(layer, { kind: 'removed' })),
  ];
  const rebound: DesignChange[] = [];
  /** A layer's opacity includes that of the layers above it. */
  const faded = new Set<Layer>();
  for (const layer of layersIn(after)) {
    const was = pairs.get(layer);
    if (!was) continue;
    if (wordsOf(layer) !== wordsOf(was))
      changes.push(located(layer, { kind: 'text', from: wordsOf(was), to: wordsOf(layer) }));
    const values = changedValues(was, layer).filter(({ property }) => property !== 'opacity' || !faded.has(layer));
    if (values.some(({ property }) => property === 'opacity')) for (const inner of layersIn(layer)) faded.add(inner);
    changes.push(...values.map((value) => located(layer, { kind: 'style', ...value })));
    for (const binding of changedBindings(was, layer))
      if (!values.some(({ property }) => property.split('-')[0] === binding.property.split('-')[0]))
        rebound.push(located(layer, { kind: 'style', ...binding }));
  }
  const isReflowed = changes.some(({ kind, property = '' }) => kind !== 'style' || LAYS_OUT.test(property));
  return {
    changes: [...changes, ...changedGeometry(pairs, isReflowed).map((one) => located(...one))],
    rebound,
    hasMoved: [...pairs].some(([layer, was]) => apart(layer.box, was.box) >= STILL),
  };
}
