import type { SoundCapture } from '../capture/capturer';
import { sameShape } from '../capture/scale';
import { compareExactly, compareLoosely, IDENTICAL, showsSameThing, type Comparison } from '../compare/compare';
import type { Survey } from '../compare/export/survey';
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
import { area, boxOf, scaleBox, type Size } from '../model/geometry';
import type { Rulings } from '../model/known';
import { layersIn } from '../model/layer';
import type { Rung } from '../model/rung';
import type { CaptureRecord } from '../model/stored';
import type { Export } from '../references/exports';
import type { Baseline, References } from '../references/find';
import { decoding } from '../references/image-file';
import { differenceIn, type Evidence } from '../verdict/decide';
import { noLayers } from '../wording/errors/project';
import { problemOf } from '../wording/errors/run';

export interface Subject extends Omit<SoundCapture, 'png'> {
  /** A trial's capture is never encoded. */
  png?: Buffer;
  rung: Rung;
  pixels: Pixels;
}

export interface Reading {
  measured: Measured;
  comparison: Comparison;
  survey?: Survey;
  layers?: LayerResult;
  /** The reference as it was compared, if that is not the file itself. */
  flattened?: Pixels;
}

const exportLimit = ({ rules }: Rung, { hasText }: CaptureFacts): number =>
  RATIO_LIMIT[rules.kind ?? (hasText ? 'text' : 'opaque')];

/** What differs from a baseline that a tight crop does not show. */
export function unseenInCrop(
  { background, place }: CaptureRecord,
  facts: CaptureFacts,
): Pick<Measured, 'repainted' | 'moved'> {
  const moved = place && facts.place && { x: facts.place.x - place.x, y: facts.place.y - place.y };
  return {
    repainted: background === facts.background ? undefined : { from: background, to: facts.background },
    moved: moved?.x || moved?.y ? moved : undefined,
  };
}

/** A baseline that names no kind of browser was most likely made by the headless shell, which is looked for first. */
function otherBrowser(record: CaptureRecord, { browser, browserKind }: CaptureFacts): Measured['browsers'] {
  if (browserKind && browserKind !== (record.browserKind ?? 'headless shell'))
    return {
      then: `${record.browser} (${record.browserKind ?? 'probably the headless shell'})`,
      now: `${browser} (${browserKind})`,
      isOtherKind: true,
    };
  return record.browser === browser ? undefined : { then: record.browser, now: browser };
}

async function againstBaseline(
  { rung, png, pixels, facts }: Subject,
  baseline: Baseline,
  config: Config,
): Promise<Reading> {
  const { record } = baseline;
  const comparison = png?.equals(baseline.png)
    ? IDENTICAL
    : await compareExactly(
        await decoding(baseline.path, decode(baseline.png, fromHex(facts.backdrop))),
        pixels,
        facts,
        !record?.masked,
      );
  const measured: Measured = {
    kind: 'baseline',
    ratio: comparison.ratio,
    threshold: rung.rules.threshold ?? RATIO_LIMIT.baseline,
    changes: seenInPixels(comparison, config),
    resized: comparison.resized,
    ...(config.regions && record && unseenInCrop(record, facts)),
    browsers: record && otherBrowser(record, facts),
  };
  return { measured, comparison };
}

/** The export on what lies behind the component, with room for what the component paints beyond it. */
async function flatten(
  { path, png }: Export,
  { facts, behind }: Pick<Screenshot, 'facts' | 'behind'>,
): Promise<Pixels> {
  const whole = facts.overhang ? await decoding(path, extend(png, facts.overhang)) : png;
  return decoding(path, behind ? decodeOnto(whole, behind) : decode(whole, fromHex(facts.backdrop)));
}

const seenInPixels = ({ regions }: Comparison, config: Config): Witnessed[] =>
  config.regions ? regions.map((region) => ({ kind: 'pixels', region, witness: 'pixels' })) : [];

const seenInLayers = (layers: LayerResult | undefined): Witnessed[] =>
  layers?.changes.map(({ kind, region }) => ({ kind, region, witness: 'layers' })) ?? [];

/** For a story with its own words, or in another theme than the export shows. */
async function againstLayers(subject: Subject, exported: Export, rulings: Rulings): Promise<Reading> {
  const { rung, facts } = subject;
  const { stylesOnly, theme } = exported;
  const layers = compareLayersAlone(facts, exported, rulings);
  if (!layers) throw noLayers(exported.path);
  const measured = {
    kind: exported.kind,
    ratio: null,
    threshold: exportLimit(rung, facts),
    changes: seenInLayers(layers),
    layersOnly: { checked: layers.total - layers.unmeasured.length, ownWords: !!stylesOnly, theme },
    fallbackFonts: facts.fallbackFonts,
    exportChanged: exported.changed,
  };
  return { measured, layers, comparison: IDENTICAL, flattened: theme ? undefined : await flatten(exported, subject) };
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

/** The reason of a divergence that is a picture, if the capture is still the one that it excused, by the rule for exports. */
async function findDivergence(
  { rung, pixels, facts }: Subject,
  { divergence }: References,
): Promise<string | undefined> {
  if (divergence?.record?.background !== facts.background) return undefined;
  const excused = await decoding(divergence.path, decode(divergence.png));
  const { ratio, regions, resized } = await compareLoosely(excused, pixels, facts, {
    unmasked: !divergence.record.masked,
  });
  return resized || regions.length || ratio > exportLimit(rung, facts) ? undefined : divergence.record.reason;
}

export interface Compared extends Pick<Evidence, 'problem' | 'agreed'> {
  reading?: Reading;
}

/** Compares a capture with its reference and, if it differs, with the capture that a divergence excused. */
export async function compareRung(config: Config, subject: Subject, references: References): Promise<Compared> {
  const { chosen, problem } = references;
  if (!chosen) return { problem };
  try {
    const reading = await compareWithReference(subject, chosen, config);
    return { reading, agreed: differenceIn(reading.measured) && (await findDivergence(subject, references)) };
  } catch (error) {
    if (error instanceof GateError) return { problem: problemOf(error) };
    throw error;
  }
}
