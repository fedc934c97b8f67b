import { decide, judgeMeasurement, type Evidence } from '../decide/decide';
import { critique } from '../explain/critic';
import { levelsFor } from '../explain/levels';
import { encode, isPng, sizeOfPng } from '../image/png';
import type { Capture, Shot } from '../model/capture';
import { GateError, problemOf, type Problem } from '../model/errors';
import { identityOf, type Rung } from '../model/rung';
import { storedStyles } from '../model/stored';
import type { Finding, Note, Outcome, RungResult } from '../model/verdict';
import { readable } from '../project/bounds';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { readCache } from '../project/read';
import { RungFolder } from '../record/rung-folder';
import type { Export } from '../reference/exports';
import type { Baseline, References } from '../reference/pick';
import { validate } from '../validate/validate';
import { findExcuse, takeReading, type Reading, type Subject } from './measure';

const MAX_REGIONS = 50;

/** The references of a rung, or why they could not be read. */
export type Picked = References & { obstacle?: Problem };

/** A result for a rung that has no sound image. */
export function resultWithout(rung: Rung, outcome: Outcome, findings: Finding[] = []): RungResult {
  return {
    ...identityOf(rung),
    ...outcome,
    renderValid: false,
    diffRatio: null,
    threshold: null,
    notes: [],
    findings,
    regions: [],
    reference: null,
    images: {},
  };
}

/** Changes when anything that the result depends on does. */
export function judgementKey({ config }: Project, rung: Rung, { png, facts }: Shot, picked: Picked): string {
  const { elements: _elements, fallbackFonts: _fonts, ...seen } = facts;
  const { chosen, exported, divergence, absence, obstacle } = picked;
  const references = [
    chosen?.path,
    chosen?.hash,
    chosen?.kind === 'baseline' && chosen.record,
    exported?.hash,
    exported?.values,
    divergence?.hash,
    divergence?.record,
    absence,
    obstacle,
  ];
  return digest(
    JSON.stringify([digest(png), rung, seen, references, config.strict, config.regions, config.invariants]),
  );
}

function notesOn(
  project: Project,
  { facts }: Subject,
  reference: Baseline | Export,
  { comparison, measured }: Reading,
): Note[] {
  if (!comparison.detail) return [];
  const known =
    reference.kind === 'baseline'
      ? { elements: readCache(readable(project, reference.files.styles), storedStyles)?.elements }
      : { values: reference.values };
  // Images of two sizes do not line up, so only the design's own values say anything.
  return critique(measured.misfit ? { ...comparison, regions: [], text: [] } : comparison, facts, known);
}

async function compareSubject(
  project: Project,
  subject: Subject,
  picked: Picked,
): Promise<{ reading?: Reading } & Pick<Evidence, 'excuse' | 'obstacle'>> {
  if (!picked.chosen) return { obstacle: picked.obstacle };
  try {
    const reading = await takeReading(subject, picked.chosen, project.config);
    return { reading, excuse: judgeMeasurement(reading.measured) && (await findExcuse(subject, picked)) };
  } catch (error) {
    if (error instanceof GateError) return { obstacle: problemOf(error) };
    throw error;
  }
}

/** Validate, compare, explain, decide and record: the way from a capture to its result. It needs no browser. */
export async function judge(
  project: Project,
  rung: Rung,
  capture: Capture,
  picked: Picked,
  at = new Date().toISOString(),
): Promise<RungResult> {
  const folder = new RungFolder(project, rung.id);
  const invalid = (problem: Problem, findings: Finding[]): RungResult => ({
    ...resultWithout(rung, decide({ invalid: problem, findings }), findings),
    images: folder.saveImages({ candidate: capture.png && isPng(capture.png) ? capture.png : undefined }),
  });
  if (capture.fatal) return invalid(capture.fatal, capture.findings);
  const { png, facts } = capture;
  const validity = await validate(capture, { strict: project.config.strict, allowBlank: rung.rules.allowBlank });
  if (validity.problem) return invalid(validity.problem, facts.findings);

  const subject = { rung, png, facts, pixels: validity.pixels };
  const { chosen, absence } = picked;
  const { reading, excuse, obstacle } = await compareSubject(project, subject, picked);
  const { measured, comparison, flattened } = reading ?? {};
  const findings = [
    ...facts.findings,
    ...(absence ? [{ rule: 'no-reference', severity: 'warn', text: absence } as const] : []),
  ];
  const hash = digest(png);

  const images = folder.saveImages({
    candidate: png,
    reference: reading && (flattened ? await encode(flattened) : chosen?.png),
    diff: comparison?.detail && (await encode(comparison.detail.diff)),
  });
  folder.saveCapture({ version: 1, rung, hash, at, facts });
  return {
    ...identityOf(rung),
    ...decide({ obstacle, measured, excuse, findings }),
    renderValid: true,
    diffRatio: measured && !measured.misfit ? measured.ratio : null,
    threshold: measured?.threshold ?? null,
    thresholdOverridden: rung.rules.threshold === undefined ? undefined : true,
    notes: chosen && reading ? notesOn(project, subject, chosen, reading) : [],
    findings,
    regions: measured?.misfit ? [] : (comparison?.regions.slice(0, MAX_REGIONS) ?? []),
    reference: chosen
      ? {
          kind: chosen.kind,
          path: chosen.path,
          hash: chosen.hash,
          madeAt: chosen.madeAt,
          why: chosen.kind === 'baseline' ? undefined : chosen.why,
        }
      : null,
    images,
    capture: {
      ...sizeOfPng(png),
      hash,
      at,
      scale: facts.framing.scale,
      crop: facts.framing.rule,
      origin: facts.origin,
      anchor: facts.anchor,
      background: facts.background,
      browser: facts.browser,
    },
    judgedWith: obstacle ? undefined : judgementKey(project, rung, capture, picked),
    fakeThemeLevel: rung.theme || rung.colorScheme ? levelsFor(project.config, rung)['fake-theme'] : undefined,
  };
}
