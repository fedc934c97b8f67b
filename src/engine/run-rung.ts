import type { Capture, Capturer } from '../capture/capturer';
import { validate } from '../capture/validate';
import { invariantFindings } from '../invariants/check';
import type { Screenshot } from '../model/capture';
import type { Config } from '../model/config';
import type { OwnResult } from '../model/run-state';
import type { Rung } from '../model/rung';
import type { Project } from '../project/project';
import { captureTargetFor, findReferences, type References } from '../references/find';
import { decide } from '../verdict/decide';
import { RungFolder } from '../verdict/rung-folder';
import { withAddedNotes } from './added-notes';
import { compareRung } from './compare-stage';
import { explainRung } from './explain-stage';
import { findFlakiness } from './repeat';
import { judgementKey, recordInvalid, recordResult } from './result';

export interface RungSettings {
  previous?: OwnResult;
  repeat?: number;
  /** When the capture was taken, if it is a stored one. */
  at?: string;
  /** Compare it with the baseline of this id, which it may have had before it was renamed. */
  formerId?: string;
}

function withInvariants(config: Config, rung: Rung, capture: Capture): Capture {
  if (capture.fatal || !capture.observed) return capture;
  const findings = [...capture.facts.findings, ...invariantFindings(config, rung, capture.observed)];
  return { ...capture, facts: { ...capture.facts, findings } };
}

function equalsBaseline({ png, facts }: Screenshot, { chosen }: References): boolean {
  if (chosen?.kind !== 'baseline' || facts.findings.some(({ severity }) => severity === 'error')) return false;
  return png.equals(chosen.png) && (chosen.record?.background ?? facts.background) === facts.background;
}

/** One rung's whole way: find the reference, capture, validate, compare, explain, decide, record. */
export async function runRung(
  project: Project,
  rung: Rung,
  capturer: Capturer,
  { previous, repeat = 1, at, formerId }: RungSettings,
): Promise<OwnResult> {
  const { config } = project;
  const references = await findReferences(project, rung, await capturer.system(), formerId);
  const target = captureTargetFor(references);
  const isUnchanged = (shot: Screenshot): boolean =>
    previous?.judgedWith === judgementKey(project, rung, shot, references) &&
    new RungFolder(project, rung.id).holds(previous);

  // A used page may only confirm a match: with the baseline, or with a clean capture that passed.
  const mayConfirm = repeat === 1 && (references.chosen?.kind === 'baseline' || previous?.pass === true);
  const taken = mayConfirm ? await capturer.captureInUsedPage?.(target) : undefined;
  const quick = taken && withInvariants(config, rung, taken);
  const confirms =
    quick && !quick.fatal && (equalsBaseline(quick, references) || (previous?.pass && isUnchanged(quick)));
  const capture = confirms ? quick : withInvariants(config, rung, await capturer.capture(target));
  if (capture.fatal) return recordInvalid(project, rung, capture.fatal, capture.findings, capture.png);
  if (previous && repeat === 1 && isUnchanged(capture))
    return withAddedNotes(project, { ...previous, stale: undefined, unknownParts: undefined });

  const validity = await validate(capture, { strict: config.strict, allowBlank: rung.rules.allowBlank });
  if (validity.problem) return recordInvalid(project, rung, validity.problem, capture.facts.findings, capture.png);

  const subject = { ...capture, rung, pixels: validity.pixels };
  const { reading, agreed, problem } = await compareRung(config, subject, references);
  // An agreed difference is not worth the trials that would explain it.
  const explanation =
    reading && (await explainRung(project, agreed ? { ...subject, live: undefined } : subject, references, reading));
  const decided =
    (await findFlakiness(capture, repeat, () => capturer.capture(target))) ??
    decide({ problem, agreed, measured: reading?.measured, findings: capture.facts.findings });
  const result = await recordResult(project, {
    subject,
    references,
    reading,
    explanation,
    decided,
    at: at ?? new Date().toISOString(),
  });
  return withAddedNotes(project, result);
}

/** Judges a result's stored capture again, with no browser. */
export async function runStored(project: Project, result: OwnResult, formerId?: string): Promise<OwnResult> {
  const { rung, facts, png, behind, at } = new RungFolder(project, result.id).readCapture(result);
  const stored: Capturer = { system: async () => facts.system, capture: async () => ({ png, facts, behind }) };
  const { snapshot, stale, unknownParts } = result;
  return { ...(await runRung(project, rung, stored, { at, formerId })), snapshot, stale, unknownParts };
}
