import type { Pixels } from '../image/pixels';
import type { CaptureFacts } from '../model/capture';
import { move, toImage, type Box } from '../model/geometry';
import type { Rulings } from '../model/known';
import type { LayerTree } from '../model/layer';
import { NO_LEEWAY } from '../model/edges';
import { compareLoosely, type LooseComparison } from './compare';
import { isCorroborated, placesIn } from './corroborate';
import type { SurveyOptions } from './export/survey';
import { compareLayers, type LayerResult } from './layers/compare-layers';
import { keyOfChange, type LayerChange } from './layers/proposals';
import { withoutIgnored } from './layers/ignored';
import type { PageFacts } from './layers/match';

/** What the layer rules need of a capture, if it was read for an export. */
export function pageFactsOf(facts: CaptureFacts): PageFacts | undefined {
  const { shapes, elements = [], frame, leeway = NO_LEEWAY, backdrop, masks, density = 1 } = facts;
  return shapes && frame && { shapes, elements, frame, leeway, backdrop, masks, density };
}

/** Maps a box among the layers into the export's image, as it is compared. */
export const inExport = (box: Box, { origin }: LayerTree, { framing, overhang }: CaptureFacts): Box =>
  move(toImage(box, { origin, scale: framing.scale }), overhang?.[0] ?? 0, overhang?.[1] ?? 0);

/** The layers go first, and say what the pixels need not judge. */
function layersFirst(
  facts: CaptureFacts,
  tree: LayerTree | undefined,
  rulings: Rulings,
): { layers?: LayerResult; options: SurveyOptions } {
  const page = pageFactsOf(facts);
  if (!tree || !page) return { options: { unmasked: true } };
  const rest = withoutIgnored(tree, page);
  const layers = compareLayers(rest.root, rest.facts, { ignored: rest.ignored, rulings });
  const { settled } = layers;
  const placed = <One extends { design: Box }>(one: One): One => ({
    ...one,
    design: inExport(one.design, tree, facts),
  });
  const [blocks, ignored] = [settled.blocks.map(placed), settled.ignored.map(placed)];
  return { layers, options: { unmasked: true, settled: { ...settled, blocks, ignored } } };
}

/** Ruling one proposal out lets the gaps beside it be judged, which may propose more. Longer chains have not been seen. */
const MAX_ROUNDS = 3;

/**
 * Holds a capture against both witnesses of a design. A proposal with no patch to try, such as that a layer is
 * missing, stands only where the two images differ.
 */
export async function compareWithDesign(
  exported: Pixels,
  captured: Pixels,
  facts: CaptureFacts,
  tree: LayerTree | undefined,
  given: Rulings,
): Promise<LooseComparison & { layers?: LayerResult }> {
  const first = layersFirst(facts, tree, given);
  const comparison = await compareLoosely(exported, captured, facts, first.options);
  if (!tree) return comparison;
  const { survey } = comparison;
  const placesOf = survey && placesIn(survey, (box) => move(inExport(box, tree, facts), survey.pad, survey.pad));
  const stands = (change: LayerChange, _at: number, all: LayerChange[]): boolean =>
    !!(change.undo ?? change.isSubtle) || (!!placesOf && isCorroborated(change, all, survey, placesOf));
  const rulings = { ...given };
  let { layers } = first;
  for (let round = 0; layers && round < MAX_ROUNDS; round++) {
    const refuted = layers.changes.filter((...one) => !stands(...one));
    if (!refuted.length) break;
    for (const change of refuted) rulings[keyOfChange(change)] = 'refuted';
    ({ layers } = layersFirst(facts, tree, rulings));
  }
  return { ...comparison, layers };
}
