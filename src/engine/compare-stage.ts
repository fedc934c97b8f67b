import { sameShape } from '../capture/scale';
import { IDENTICAL, showsSameThing } from '../compare/compare';
import { compareLayers, type LayerResult } from '../compare/layers/compare-layers';
import { withoutIgnored } from '../compare/layers/ignored';
import { compareStyles } from '../compare/layers/lists';
import { RATIO_LIMIT } from '../compare/limits';
import { compareWithDesign, pageFactsOf } from '../compare/witnesses';
import type { Pixels } from '../image/pixels';
import { decode, decodeOnto, extend } from '../image/png';
import type { CaptureFacts, Screenshot } from '../model/capture';
import { fromHex } from '../model/colour';
import type { Config } from '../model/config';
import type { Measured, Witnessed } from '../model/decision';
import { GateError } from '../model/errors';
import { area, boxOf, scaleBox, snap, toImage, type Size } from '../model/geometry';
import type { Rulings } from '../model/known';
import { layersIn } from '../model/layer';
import type { Rung } from '../model/rung';
import type { Export } from '../references/exports';
import type { Baseline, References } from '../references/find';
import { decoding } from '../references/image-file';
import type { Evidence } from '../verdict/decide';
import { noLayers } from '../wording/errors/project';
import { problemOf } from '../wording/errors/run';
import { againstBaseline } from './against-baseline';
import { withIconShapes } from './icon-changes';
import { seenInPixels, type Reading, type Subject } from './reading';

const exportLimit = ({ rules }: Rung, { hasText }: CaptureFacts): number =>
  RATIO_LIMIT[rules.kind ?? (hasText ? 'text' : 'opaque')];

/** The export on what lies behind the component, with room for what the component paints beyond it. */
async function flatten(
  { path, png }: Export,
  { facts, behind }: Pick<Screenshot, 'facts' | 'behind'>,
): Promise<Pixels> {
  const whole = facts.overhang ? await decoding(path, extend(png, facts.overhang)) : png;
  return decoding(path, behind ? decodeOnto(whole, behind) : decode(whole, fromHex(facts.backdrop)));
}

const seenInLayers = (layers: LayerResult | undefined): Witnessed[] =>
  layers?.changes.map(({ kind, region }) => ({ kind, region, witness: 'layers' })) ?? [];

/** For a story with its own words, or in another theme than the export shows. */
async function againstLayers(subject: Subject, exported: Export, rulings: Rulings): Promise<Reading> {
  const { rung, facts } = subject;
  const { stylesOnly, theme } = exported;
  const values = compareLayersAlone(facts, exported, rulings);
  if (!values) throw noLayers(exported.path);
  const layers = await withIconShapes(values, subject, exported);
  const view = { origin: facts.origin, scale: facts.framing.scale };
  const regions = layers.changes.flatMap(({ kind, region }) => (kind === 'shape' ? [snap(toImage(region, view))] : []));
  const measured = {
    kind: exported.kind,
    ratio: null,
    threshold: exportLimit(rung, facts),
    changes: seenInLayers(layers),
    layersOnly: { checked: layers.total - layers.unmeasured.length, ownWords: !!stylesOnly, theme },
    fallbackFonts: facts.fallbackFonts,
    exportChanged: exported.changed,
  };
  return {
    measured,
    layers,
    comparison: { ...IDENTICAL, regions },
    flattened: theme ? undefined : await flatten(exported, subject),
  };
}

export function compareLayersAlone(
  facts: CaptureFacts,
  { layers: tree, stylesOnly }: Export,
  rulings: Rulings = {},
): LayerResult | undefined {
  const page = pageFactsOf(facts);
  if (!tree || !page) return undefined;
  const rest = withoutIgnored(tree, page, !!stylesOnly);
  return stylesOnly
    ? compareStyles(rest, rulings)
    : compareLayers(rest.root, rest.facts, { isAlone: true, ignored: rest.ignored, rulings });
}

/** Above this, laying two images over each other takes more memory than a plain misfit is worth. */
const LARGE_CANVAS = 16_000_000;

const isFarOffInSize = (a: Size, b: Size): boolean => {
  const canvas = Math.max(a.width, b.width) * Math.max(a.height, b.height);
  return canvas > LARGE_CANVAS && canvas > 2 * Math.min(area(a), area(b));
};

/** Whether the page has most of the design's words. */
function sharesWords({ layers: tree }: Export, layers: LayerResult | undefined): boolean {
  const texts = tree ? layersIn(tree.root).filter(({ runs }) => runs).length : 0;
  const lacking = layers?.changes.filter(({ kind, layer }) => layer?.runs && (kind === 'missing' || kind === 'text'));
  return !!lacking && lacking.length < texts / 2;
}

async function againstExport(subject: Subject, exported: Export, config: Config, rulings: Rulings): Promise<Reading> {
  const { rung, pixels, facts } = subject;
  const { size } = exported.image;
  const flattened = isFarOffInSize(size, pixels) ? undefined : await flatten(exported, subject);
  const { survey, layers, ...comparison }: Awaited<ReturnType<typeof compareWithDesign>> = flattened
    ? await compareWithDesign(flattened, pixels, facts, exported.layers, rulings)
    : { ...IDENTICAL, resized: { from: size, to: boxOf(pixels) } };
  const inCss = (size: Size): Size => scaleBox(boxOf(size), 1 / facts.framing.scale);
  const misfit = comparison.resized && {
    ui: inCss(comparison.resized.to),
    design: inCss(comparison.resized.from),
    sameComponent:
      exported.image.scaleFrom === 'sync' ||
      sharesWords(exported, layers) ||
      (survey ? showsSameThing(survey) : sameShape(pixels, size)),
  };
  const measured: Measured = {
    kind: exported.kind,
    ratio: comparison.ratio,
    threshold: rung.rules.threshold ?? exportLimit(rung, facts),
    changes: [...seenInLayers(layers), ...seenInPixels(comparison, config)],
    misfit,
    fallbackFonts: facts.fallbackFonts,
    exportChanged: exported.changed,
  };
  // The layers of something else have not been checked.
  return { measured, comparison, survey, flattened, layers: misfit && !misfit.sameComponent ? undefined : layers };
}

export const compareWithReference = (
  subject: Subject,
  reference: Baseline | Export,
  config: Config,
  rulings: Rulings = {},
): Promise<Reading> =>
  reference.kind === 'baseline'
    ? againstBaseline(subject, reference, config)
    : reference.stylesOnly || reference.theme
      ? againstLayers(subject, reference, rulings)
      : againstExport(subject, reference, config, rulings);

export interface Compared extends Pick<Evidence, 'problem'> {
  reading?: Reading;
}

export async function compareRung(config: Config, subject: Subject, references: References): Promise<Compared> {
  const { chosen, problem } = references;
  if (!chosen) return { problem };
  try {
    return { reading: await compareWithReference(subject, chosen, config) };
  } catch (error) {
    if (error instanceof GateError) return { problem: problemOf(error) };
    throw error;
  }
}
