import type { SoundCapture } from '../capture/capturer';
import { sameShape } from '../capture/scale';
import {
  compareExactly,
  compareLoosely,
  IDENTICAL,
  showsSameThing,
  type Comparison,
  type LooseComparison,
} from '../compare/compare';
import type { Survey } from '../compare/export/survey';
import { compareLayers, type LayerOptions, type LayerResult } from '../compare/layers/compare-layers';
import { RATIO_LIMIT } from '../compare/limits';
import type { Pixels } from '../image/pixels';
import { decode, decodeOnto } from '../image/png';
import type { CaptureFacts, Screenshot } from '../model/capture';
import { fromHex } from '../model/colour';
import type { Config } from '../model/config';
import type { Measured } from '../model/decision';
import { GateError } from '../model/errors';
import { area, boxOf, grow, overlaps, scaleBox, toImage, type Size } from '../model/geometry';
import type { Rung } from '../model/rung';
import { NO_LEEWAY } from '../model/shape';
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
  /** That image has been aligned with the capture. */
  isAligned?: boolean;
}

const exportLimit = ({ rules }: Rung, { hasText }: CaptureFacts): number =>
  RATIO_LIMIT[rules.kind ?? (hasText ? 'text' : 'opaque')];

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
    regions: config.regions ? comparison.regions.length : 0,
    resized: comparison.resized,
    repainted:
      config.regions && record && record.background !== facts.background
        ? { from: record.background, to: facts.background }
        : undefined,
    browsers: record && record.browser !== facts.browser ? { then: record.browser, now: facts.browser } : undefined,
  };
  return { measured, comparison };
}

/** The export on what lies behind the component. */
export const flatten = (
  { path, png }: Export,
  { facts, behind }: Pick<Screenshot, 'facts' | 'behind'>,
): Promise<Pixels> => decoding(path, behind ? decodeOnto(png, behind) : decode(png, fromHex(facts.backdrop)));

function pixelEvidence(survey: Survey): LayerOptions['pixels'] {
  const { deviations, resized } = survey;
  return {
    // With another size, what is missing may lie outside the image.
    differNear: (box) => resized || deviations.some(({ region }) => overlaps(region, toImage(grow(box, 48), survey))),
    lack: (shape) =>
      deviations.some((one) =>
        'located' in one
          ? one.located.shape === shape
          : one.kind === 'pixels' &&
            area(one.region) < area(toImage(grow(shape.box, 24), survey)) &&
            overlaps(one.region, toImage(grow(shape.box, 4), survey)),
      ),
  };
}

function againstLayers(
  { rung, facts }: Subject,
  { layers }: Export,
  pixels?: LayerOptions['pixels'],
): LayerResult | undefined {
  const { shapes, elements = [], frame, leeway = NO_LEEWAY, backdrop, masks } = facts;
  if (!layers || !shapes || !frame) return undefined;
  return compareLayers(
    layers.root,
    { shapes, elements, frame, leeway, backdrop, masks },
    { ownWords: rung.rules.match === 'styles', pixels },
  );
}

const summaryOf = ({ changes }: LayerResult, stylesOnly: boolean): Measured['layers'] => ({
  changes: changes.length,
  onlyWords: changes.length > 0 && changes.every(({ kind }) => kind === 'text'),
  stylesOnly,
});

async function againstStyles(subject: Subject, exported: Export): Promise<Reading> {
  const { rung, facts } = subject;
  const layers = againstLayers(subject, exported);
  if (!layers) throw noLayers(exported.path);
  const measured = {
    kind: exported.kind,
    ratio: null,
    threshold: exportLimit(rung, facts),
    regions: 0,
    layers: summaryOf(layers, true),
    fallbackFonts: facts.fallbackFonts,
    exportChanged: exported.changed,
  };
  return { measured, layers, comparison: IDENTICAL, flattened: await flatten(exported, subject) };
}

/** Above this, laying two images over each other takes more memory than a plain misfit is worth. */
const LARGE_CANVAS = 16_000_000;

const isFarOffInSize = (a: Size, b: Size): boolean => {
  const canvas = Math.max(a.width, b.width) * Math.max(a.height, b.height);
  return canvas > LARGE_CANVAS && canvas > 2 * Math.min(area(a), area(b));
};

async function againstExport(subject: Subject, exported: Export, config: Config): Promise<Reading> {
  const { rung, pixels, facts } = subject;
  const { size } = exported.image;
  const isFarOff = isFarOffInSize(size, pixels);
  const comparison: Comparison & Partial<LooseComparison> = isFarOff
    ? { ...IDENTICAL, resized: { from: size, to: boxOf(pixels) } }
    : await compareLoosely(await flatten(exported, subject), pixels, facts, true);
  const { survey, resized, shown } = comparison;
  const layers = isFarOff
    ? undefined
    : againstLayers(subject, exported, survey ? pixelEvidence(survey) : { differNear: () => false, lack: () => false });
  const inCss = (size: Size): Size => scaleBox(boxOf(size), 1 / facts.framing.scale);
  const measured: Measured = {
    kind: exported.kind,
    ratio: comparison.ratio,
    threshold: rung.rules.threshold ?? exportLimit(rung, facts),
    regions: config.regions ? comparison.regions.length : 0,
    misfit: resized && {
      ui: inCss(resized.to),
      design: inCss(resized.from),
      sameComponent: exported.image.scaleFrom === 'sync' || (survey ? showsSameThing(survey) : sameShape(pixels, size)),
    },
    layers: layers && summaryOf(layers, false),
    fallbackFonts: facts.fallbackFonts,
    exportChanged: exported.changed,
  };
  return { measured, comparison, survey, layers, flattened: shown, isAligned: shown === comparison.detail?.reference };
}

export const compareWithReference = (
  subject: Subject,
  reference: Baseline | Export,
  config: Config,
): Promise<Reading> =>
  reference.kind === 'baseline'
    ? againstBaseline(subject, reference, config)
    : subject.rung.rules.match === 'styles'
      ? againstStyles(subject, reference)
      : againstExport(subject, reference, config);

/** The reason of the agreed difference, if the capture is still the one that it excused, by the rule for exports. */
async function findDivergence(
  { rung, pixels, facts }: Subject,
  { divergence, exported }: References,
): Promise<string | undefined> {
  if (!divergence?.record || divergence.record.exportHash !== ((await exported?.pixelHash()) ?? null)) return undefined;
  if (divergence.record.background !== facts.background) return undefined;
  const excused = await decoding(divergence.path, decode(divergence.png));
  const { ratio, regions, resized } = await compareLoosely(excused, pixels, facts, !divergence.record.masked);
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
