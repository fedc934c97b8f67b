import type { Pixels } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { boxOf, grow, holds, move, overlaps, toImage, type Box } from '../model/geometry';
import type { LayerTree } from '../model/layer';
import { NO_LEEWAY } from '../model/edges';
import { compareLoosely, type LooseComparison } from './compare';
import type { Survey, SurveyOptions } from './export/survey';
import { compareLayers, type LayerResult } from './layers/compare-layers';
import type { LayerChange } from './layers/findings';
import { withoutIgnored } from './layers/ignored';
import type { PageFacts } from './layers/match';
import { EXPORT } from './limits';

/** What the layer rules need of a capture, if it was read for an export. */
export function pageFactsOf(facts: CaptureFacts): PageFacts | undefined {
  const { shapes, elements = [], frame, leeway = NO_LEEWAY, backdrop, masks, density = 1 } = facts;
  return shapes && frame && { shapes, elements, frame, leeway, backdrop, masks, density };
}

/** Maps a box among the layers into the export's image, as it is compared. */
export const inExport = (box: Box, { origin }: LayerTree, { framing, overhang }: CaptureFacts): Box =>
  move(toImage(box, { origin, scale: framing.scale }), overhang?.[0] ?? 0, overhang?.[1] ?? 0);

/** Whether the two images agree wherever a change would show: in the page, and where the design has its layer. */
function isRefuted({ region, layer }: LayerChange, survey: Survey, inDesign: (box: Box) => Box): boolean {
  const reach = EXPORT.around * survey.scale;
  const places = [toImage(region, survey), ...(layer ? [move(inDesign(layer.box), survey.pad, survey.pad)] : [])];
  const seen = [...survey.deviations.map((one) => one.region), ...survey.excused];
  const isShown = !survey.resized || places.every((place) => holds(boxOf(survey.built), place));
  return isShown && !seen.some((one) => places.some((place) => overlaps(grow(place, reach), one)));
}

/** The layers go first, and say what the pixels need not judge. */
export function layersFirst(facts: CaptureFacts, tree?: LayerTree): { layers?: LayerResult; options: SurveyOptions } {
  const page = pageFactsOf(facts);
  if (!tree || !page) return { options: { unmasked: true } };
  const rest = withoutIgnored(tree, page);
  const layers = compareLayers(rest.root, rest.facts, false, rest.ignored);
  const { settled } = layers;
  const placed = <One extends { design: Box }>(one: One): One => ({
    ...one,
    design: inExport(one.design, tree, facts),
  });
  const [blocks, ignored] = [settled.blocks.map(placed), settled.ignored.map(placed)];
  return { layers, options: { unmasked: true, settled: { ...settled, blocks, ignored } } };
}

/** Holds a capture against both witnesses of a design. The pixels refute each layer difference that would plainly show, and does not. */
export async function compareWithDesign(
  exported: Pixels,
  captured: Pixels,
  facts: CaptureFacts,
  tree?: LayerTree,
): Promise<LooseComparison & { layers?: LayerResult }> {
  const { layers, options } = layersFirst(facts, tree);
  const comparison = await compareLoosely(exported, captured, facts, options);
  if (!layers || !tree) return comparison;
  const { survey } = comparison;
  const stands = (change: LayerChange): boolean =>
    !change.isPlain || (!!survey && !isRefuted(change, survey, (box) => inExport(box, tree, facts)));
  return { ...comparison, layers: { ...layers, changes: layers.changes.filter(stands) } };
}
