import type { LayerChange } from '../compare/layers/findings';
import { inExport } from '../compare/witnesses';
import type { CaptureFacts } from '../model/capture';
import { changeOf } from '../model/change';
import { toNodes } from '../model/element-tree';
import { snap } from '../model/geometry';
import type { LayerTree } from '../model/layer';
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
  return changes.map((change) => {
    const { kind, region, property = null, from = null, to = null, offset, layer, shape, label } = change;
    const designRegion = layer && tree && snap(inExport(layer.box, tree, facts));
    const given = { kind, region, property, from, to, offset, layer: layer?.name, designRegion };
    if (!shape) return { ...changeOf({ ...given, label }), isOfLayers: true };
    const hasNoLabel = kind === 'text' || property === 'order';
    const found = changeOfShape({ nodes }, shape, { ...given, ...(hasNoLabel && { label: undefined }) });
    const variable = layer && variableBehind(layer, property ?? '', from, tree?.variables ?? {});
    return { ...found, undo: patchOf(change), isOfLayers: true, variable };
  });
}
