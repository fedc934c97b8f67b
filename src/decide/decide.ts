import { reasonOf, type Problem } from '../model/errors';
import { formatSize, type Size } from '../model/geometry';
import type { Finding, Outcome } from '../model/verdict';
import { count, formatRatio } from '../model/words';

export interface Measured {
  kind: 'baseline' | 'export' | 'hint';
  ratio: number;
  threshold: number;
  /** 0 where the region rule is off. */
  regions: number;
  resized?: { from: Size; to: Size };
  /** The page's colour then and now, if it changed: a tight crop does not show it. */
  repainted?: { from: string; to: string };
  /** Set when no cut of the UI has the export's size. All sizes are in CSS pixels if the scale is known. */
  misfit?: { ui: Size; design: Size; sameShape: boolean; certain: boolean; fallbackFonts: string[] };
  /** Facts that may account for a failure. */
  circumstances: string[];
}

/** Everything that a rung's outcome depends on. Notes are not here, so no opinion can change it. */
export interface Evidence {
  invalid?: Problem;
  /** A bad reference, or a missing tool. */
  obstacle?: Problem;
  measured?: Measured;
  /** The reason of an agreed difference that covers this capture. */
  excuse?: string;
  findings: Finding[];
}

export const failure = (problem: Problem): Outcome => ({ status: 'fail', pass: false, reason: reasonOf(problem) });
export const runError = (problem: Problem): Outcome => ({ status: 'error', pass: false, reason: reasonOf(problem) });
export const skipped = (reason: string): Outcome => ({ status: 'skipped', pass: null, reason });

function judgeMisfit({ ui, design, sameShape, certain, fallbackFonts }: NonNullable<Measured['misfit']>): Outcome {
  const font = fallbackFonts.length
    ? `the font ${fallbackFonts.map((family) => `"${family}"`).join(', ')} is named but not loaded, so text is set in a fallback: load it first. `
    : '';
  const sizes = `${font}${font ? 'The' : 'the'} UI is ${formatSize(ui)} px and the design is ${formatSize(design)} px`;
  if (certain || sameShape) return failure({ code: 'size', text: `${sizes}. Fix the UI's size.` });
  return runError({
    code: 'reference-mismatch',
    text: `${sizes}, another shape. Check that the export is of this frame, and only of it, before touching the UI.`,
  });
}

/** Undefined if the capture matches its reference. */
export function judgeMeasurement({
  kind,
  ratio,
  threshold,
  regions,
  resized,
  repainted,
  misfit,
  circumstances,
}: Measured): Outcome | undefined {
  const differs = (code: string, text: string): Outcome => failure({ code, text: [text, ...circumstances].join('; ') });
  if (misfit) return judgeMisfit(misfit);
  if (resized)
    return differs('size', `the size changed from ${formatSize(resized.from)} to ${formatSize(resized.to)} px`);
  const changed = `${count(regions, 'region')} ${regions === 1 ? 'differs' : 'differ'} from the ${kind}`;
  if (ratio > threshold)
    return differs(
      'ratio',
      `${formatRatio(ratio)} of the pixels differ from the ${kind}, over the threshold of ${threshold}`,
    );
  if (regions)
    return differs(
      'regions',
      `${changed}, though the ratio (${formatRatio(ratio)}) is within the threshold of ${threshold}`,
    );
  return repainted && differs('background', `the page's colour changed from ${repainted.from} to ${repainted.to}`);
}

export function decide({ invalid, obstacle, measured, excuse, findings }: Evidence): Outcome {
  if (invalid) return failure(invalid);
  if (obstacle) return runError(obstacle);
  const difference = measured?.kind === 'hint' ? undefined : measured && judgeMeasurement(measured);
  if (difference && !excuse) return difference;

  const broken = findings.find(({ severity }) => severity === 'error');
  if (broken) return failure({ code: 'invariant', text: `${broken.rule}: ${broken.text}` });
  if (!measured) return skipped('no-reference');
  if (measured.kind === 'hint')
    return skipped('hint: the reference comes from a third-party renderer, so it is shown and cannot gate');
  return { status: 'pass', pass: true, reason: difference ? `diverged: ${excuse}` : '' };
}
