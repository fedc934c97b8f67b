import type { LayerChange } from '../compare/layers/proposals';
import { inExport } from '../compare/witnesses';
import type { CaptureFacts } from '../model/capture';
import { changeOf } from '../model/change';
import { toNodes } from '../model/element-tree';
import { apart, snap } from '../model/geometry';
import { groupBy } from '../model/group';
import { layersIn, type Layer, type LayerTree } from '../model/layer';
import type { Override } from '../model/shape';
import type { Found } from './element-names';
import { changeOfShape } from './export/guess';
import { variableBehind } from './variables';

/** The styles that give a proposal's element the design's value. */
export const patchOf = ({ shape, undo }: LayerChange): Override[] =>
  shape && undo ? [{ element: shape.element, pseudo: shape.pseudo, styles: undo }] : [];

/** Gives the layers' proposals their elements' names. Regions stay on the page. */
export function foundInLayers(changes: LayerChange[], tree: LayerTree | undefined, facts: CaptureFacts): Found[] {
  const nodes = toNodes(facts.elements ?? []);
  const named = groupBy(tree ? layersIn(tree.root) : [], ({ name }) => [name]);
  const nthOf = ({ name, box, exported = box }: Layer): number =>
    named.get(name)?.findIndex((other) => !apart(other.box, exported)) ?? -1;
  return changes.map((change) => {
    const { kind, region, property = null, from = null, to = null, offset, layer, shape, label, look } = change;
    const designRegion = layer && tree && snap(inExport(layer.exported ?? layer.box, tree, facts));
    const given = { kind, region, property, from, to, offset, look, layer: layer?.name, designRegion };
    const own = { isOfLayers: true, nth: layer && nthOf(layer) };
    if (!shape) return { ...changeOf({ ...given, label }), ...own };
    const hasNoLabel = kind === 'text' || property === 'order';
    const found = changeOfShape({ nodes }, shape, { ...given, ...(hasNoLabel && { label: undefined }) });
    const variable = layer && variableBehind(layer, property ?? '', from, tree?.variables ?? {});
    return { ...found, ...own, undo: patchOf(change), variable };
  });
}
