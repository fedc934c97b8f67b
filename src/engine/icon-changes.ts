import { isOtherShape, shapeDifference } from '../compare/icon-shapes';
import type { LayerResult } from '../compare/layers/compare-layers';
import type { LayerChange } from '../compare/layers/proposals';
import { inExport } from '../compare/witnesses';
import { decode } from '../image/png';
import type { Rgb } from '../model/colour';
import { move, toImage } from '../model/geometry';
import type { Export } from '../references/exports';
import { decoding } from '../references/image-file';
import type { Subject } from './reading';

/** What a transparent export is laid on, as no icon is likely to have this colour. */
const GROUND: Rgb = [255, 0, 128];

/** Adds the icons that have another shape than in the export. A shape depends on neither words nor colours. */
export async function withIconShapes(
  layers: LayerResult,
  { pixels, facts }: Subject,
  exported: Export,
): Promise<LayerResult> {
  const { layers: tree, path, png, theme } = exported;
  if (!tree || !layers.icons.length) return layers;
  const design = await decoding(path, decode(png, GROUND));
  const { scale } = facts.framing;
  const [changes, unmeasured]: [LayerChange[], LayerResult['unmeasured']] = [[], []];
  for (const { layer, shape, design: box, page } of layers.icons) {
    const { x, y } = layer.exported ?? layer.box;
    const there = inExport(move(box, x - layer.box.x, y - layer.box.y), tree, { ...facts, overhang: undefined });
    // In another theme, its colours may stand to each other in another way.
    const isComparable = !theme || layer.colours?.length === 1;
    const difference = isComparable
      ? shapeDifference([design, there], [pixels, toImage(page, { origin: facts.origin, scale })], scale)
      : undefined;
    if (difference === undefined) unmeasured.push({ layer: layer.name, what: 'its shape' });
    else if (isOtherShape(difference))
      changes.push({ kind: 'shape', property: 'icon', layer, shape, region: shape.box });
  }
  const isListed = ({ layer }: (typeof unmeasured)[number]): boolean =>
    layers.unmeasured.some((one) => one.layer === layer);
  return {
    ...layers,
    changes: [...layers.changes, ...changes],
    unmeasured: [...layers.unmeasured, ...unmeasured.filter((one) => !isListed(one))],
  };
}
