import { fits } from '../capture/scale';
import { compare, IDENTICAL, type Comparison } from '../compare/compare';
import { RATIO_LIMIT } from '../compare/limits';
import { sameSize, type Pixels } from '../image/pixels';
import { decode, resize } from '../image/png';
import type { CaptureFacts, Screenshot } from '../model/capture';
import { fromHex } from '../model/colour';
import type { Config } from '../model/config';
import type { Measured } from '../model/decision';
import { GateError } from '../model/errors';
import { boxOf, scaleBox } from '../model/geometry';
import type { Rung } from '../model/rung';
import type { Export } from '../references/exports';
import type { Baseline, References } from '../references/find';
import { decoding } from '../references/image-file';
import { differenceIn, type Evidence } from '../verdict/decide';
import { problemOf } from '../wording/errors/run';

export interface Subject extends Screenshot {
  rung: Rung;
  pixels: Pixels;
}

export interface Reading {
  measured: Measured;
  comparison: Comparison;
  /** The reference as it was compared, if that is not the file itself. */
  flattened?: Pixels;
}

const exportLimit = ({ rules }: Rung, { lines }: CaptureFacts): number =>
  RATIO_LIMIT[rules.kind ?? (lines.length ? 'text' : 'opaque')];

async function againstBaseline(
  { rung, png, pixels, facts }: Subject,
  baseline: Baseline,
  config: Config,
): Promise<Reading> {
  const { record } = baseline;
  const comparison = png.equals(baseline.png)
    ? IDENTICAL
    : await compare(await decoding(baseline.path, decode(baseline.png, fromHex(facts.backdrop))), pixels, facts, {
        foreign: false,
        unmasked: !record?.masked,
      });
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

async function againstExport({ rung, pixels, facts }: Subject, exported: Export, config: Config): Promise<Reading> {
  const flattened = await decoding(exported.path, decode(exported.png, fromHex(facts.backdrop)));
  const { scale } = facts.framing;
  const { fallbackFonts } = facts;
  const misfit = sameSize(flattened, pixels)
    ? undefined
    : (facts.misfit ?? { ...scaleBox(boxOf(pixels), 1 / scale), sameShape: false });
  const comparison = await compare(flattened, pixels, facts, { foreign: true, unmasked: true });
  const measured: Measured = {
    kind: exported.kind,
    ratio: comparison.ratio,
    threshold: rung.rules.threshold ?? exportLimit(rung, facts),
    regions: config.regions ? comparison.regions.length : 0,
    misfit: misfit && {
      ui: misfit,
      design: scaleBox(boxOf(flattened), 1 / scale),
      sameComponent: misfit.sameShape || exported.image.scaleFrom === 'sync',
    },
    fallbackFonts,
    exportChanged: exported.changed,
  };
  return { measured, comparison, flattened };
}

const compareWithReference = (subject: Subject, reference: Baseline | Export, config: Config): Promise<Reading> =>
  reference.kind === 'baseline'
    ? againstBaseline(subject, reference, config)
    : againstExport(subject, reference, config);

/** The reason of the agreed difference, if the capture is still the one that it excused, by the rule for exports. */
async function findDivergence(
  { rung, pixels, facts }: Subject,
  { divergence, exported }: References,
): Promise<string | undefined> {
  if (!divergence?.record || divergence.record.exportHash !== (exported?.pixelHash ?? null)) return undefined;
  const excused = await decoding(divergence.path, decode(divergence.png));
  const { scale } = facts.framing;
  if (!fits(scaleBox(boxOf(pixels), 1 / scale), excused, scale) || divergence.record.background !== facts.background)
    return undefined;
  const { ratio, regions } = await compare(await resize(excused, pixels), pixels, facts, {
    foreign: true,
    unmasked: !divergence.record.masked,
  });
  const differs = differenceIn({
    kind: 'export',
    ratio,
    threshold: exportLimit(rung, facts),
    regions: regions.length,
  });
  return differs ? undefined : divergence.record.reason;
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
