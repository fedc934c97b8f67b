import { bottom, move, right, type Box, type Point } from '../../model/geometry';
import type { Rulings } from '../../model/known';
import { layersIn, type Layer } from '../../model/layer';
import { compareLayers, type LayerResult } from './compare-layers';
import type { Remaining } from './ignored';
import { pageRunsOf } from './match-text';

/** Bounds the comparisons that one rung can cost, as each try is a whole one. */
const MAX_TRIES = 40;

/** Neighbours with the same structure. `between` are the layers that part two of them, such as a divider. */
interface List {
  parent: Layer;
  items: [Layer, Layer, ...Layer[]];
  between: Layer[];
  /** From one item to the next. */
  step: Point;
}

const textsIn = (layer: Layer): number => layersIn(layer).filter(({ kind }) => kind === 'text').length;

function listsIn(root: Layer): List[] {
  return layersIn(root).flatMap((parent): List[] => {
    const written = (parent.children ?? []).filter(textsIn);
    const groups = [...new Set(written.map(textsIn))].map((count) => written.filter((one) => textsIn(one) === count));
    return groups.flatMap(([first, second, ...rest]) => {
      if (!first || !second || !parent.children) return [];
      const step = { x: second.box.x - first.box.x, y: second.box.y - first.box.y };
      const between = parent.children.slice(parent.children.indexOf(first) + 1, parent.children.indexOf(second));
      return between.some(textsIn) ? [] : [{ parent, items: [first, second, ...rest], between, step }];
    });
  });
}

const shifted = (layer: Layer, { x, y }: Point): Layer => ({
  ...layer,
  box: move(layer.box, x, y),
  exported: layer.exported ?? layer.box,
  drawn: layer.drawn && move(layer.drawn, x, y),
  children: layer.children?.map((child) => shifted(child, { x, y })),
});

/** The design with `items` in the list's place. What follows the list moves, and what holds it grows. */
function withItems(root: Layer, list: List, items: Layer[]): Layer {
  const { parent, step, between } = list;
  const [first, last = first] = [list.items[0], list.items.at(-1)];
  const by = { x: step.x * (items.length - list.items.length), y: step.y * (items.length - list.items.length) };
  const laidOut = items.flatMap((item, at) => [
    ...(at ? between.map((part) => shifted(part, { x: step.x * (at - 1), y: step.y * (at - 1) })) : []),
    shifted(item, { x: first.box.x + step.x * at - item.box.x, y: first.box.y + step.y * at - item.box.y }),
  ]);
  const follows = ({ x, y }: Box): boolean => (step.y ? y >= bottom(last.box) - 1 : x >= right(last.box) - 1);
  const rebuild = (layer: Layer): Layer => {
    if (!layersIn(layer).includes(parent)) return follows(layer.box) ? shifted(layer, by) : layer;
    const all = layer.children ?? [];
    const children =
      layer === parent
        ? [...all.slice(0, all.indexOf(first)), ...laidOut, ...all.slice(all.indexOf(last) + 1).map(rebuild)]
        : all.map(rebuild);
    const box = { ...layer.box, width: layer.box.width + by.x, height: layer.box.height + by.y };
    return {
      ...layer,
      box,
      exported: layer.exported ?? layer.box,
      children,
      fixed: by.x || by.y ? undefined : layer.fixed,
    };
  };
  return rebuild(root);
}

/**
 * Compares a page that has its own words. A list of the design is first given as many items as the page has, and each
 * item is then held against whichever of the design's it is most like, as another one may be selected.
 */
export function compareStyles({ root, facts, ignored }: Remaining, rulings?: Rulings): LayerResult {
  const compare = (design: Layer): LayerResult => compareLayers(design, facts, { ownWords: true, ignored, rulings });
  let best = compare(root);
  let tries = 0;
  const improves = (design: Layer): boolean => {
    const result = best.changes.length && tries++ < MAX_TRIES ? compare(design) : best;
    const isBetter = result.changes.length < best.changes.length;
    if (isBetter) best = result;
    return isBetter;
  };
  const surplus = pageRunsOf(facts.shapes).length - textsIn(root);
  for (const list of listsIn(root)) {
    const count = list.items.length + surplus / textsIn(list.items[0]);
    if (!Number.isInteger(count) || count < 1) continue;
    let items = Array.from({ length: count }, (_, at) => list.items[at] ?? list.items.at(-1) ?? list.items[0]);
    if (surplus) improves(withItems(root, list, items));
    const looks = (item: Layer): string =>
      JSON.stringify(layersIn(item).map(({ paint, runs, colours }) => [paint, runs?.[0]?.font, colours]));
    const kinds = [...new Map(list.items.map((item) => [looks(item), item])).values()];
    for (const at of items.keys())
      for (const kind of kinds.filter((one) => looks(one) !== looks(items[at] ?? one))) {
        const tried = items.with(at, kind);
        if (improves(withItems(root, list, tried))) items = tried;
      }
  }
  return best;
}
