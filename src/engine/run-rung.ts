import { onPageFault, type FailedCapture } from '../capture/capturer';
import type { CaptureRequest, OfferedCapture } from '../capture/service';
import { validate } from '../capture/validate';
import { invariantFindings } from '../invariants/check';
import type { Screenshot } from '../model/capture';
import type { System } from '../model/config';
import type { Listing } from '../model/known';
import type { OwnResult } from '../model/run-state';
import type { Rung } from '../model/rung';
import type { Project } from '../project/project';
import { captureTargetFor, findReferences, type Lookup, type References } from '../references/find';
import { decide } from '../verdict/decide';
import { withAddedNotes } from './added-notes';
import { equalsBaseline } from './against-baseline';
import { findAcceptance } from './base/acceptance';
import { judge, type Candidate, type Judgement } from './judge';
import type { JudgementCache } from './judgement-cache';
import { judgementKey } from './keys';
import { findFlakiness } from './repeat';
import { recordInvalid, recordResult } from './result';
import { tokenFindings } from './token-findings';

export interface RungSettings extends Lookup {
  repeat?: number;
  judgements?: JudgementCache;
  /** Of a stored capture: when it was taken, and what its live page showed. */
  stored?: { at: string; listing?: Listing };
}

/** Finds a rung's reference, and says how to capture it and what to do with the capture. */
export async function requestFor(
  project: Project,
  rung: Rung,
  system: System,
  settings: RungSettings,
): Promise<CaptureRequest<OwnResult>> {
  const references = await findReferences(project, rung, system, settings);
  return {
    target: captureTargetFor(references),
    times: settings.repeat,
    use: (capture) => runRung(project, rung, references, capture, settings),
  };
}

/** The rest of a rung's way: validate, judge, decide, record. */
async function runRung(
  project: Project,
  rung: Rung,
  references: References,
  capture: OfferedCapture | FailedCapture,
  { judgements, stored }: RungSettings,
): Promise<OwnResult> {
  const { config } = project;
  const { chosen, exported } = references;
  const hasDesign = exported?.kind === 'export' || undefined;
  if (capture.fatal)
    return { ...recordInvalid(project, rung, capture.fatal, capture.findings, capture.png), hasDesign };

  const findings = [
    ...capture.facts.findings,
    ...(capture.observed ? invariantFindings(config, rung, capture.observed) : []),
  ];
  const validity = await validate(capture, { strict: config.strict, allowBlank: rung.rules.allowBlank });
  const isSound = !validity.problem && !findings.some(({ severity }) => severity === 'error');
  const isBaseline = chosen?.kind === 'baseline' && equalsBaseline(capture, chosen);
  const facts = isSound && (isBaseline || chosen?.kind === 'export') ? capture.facts : await capture.inDetail();
  if (validity.problem) return { ...recordInvalid(project, rung, validity.problem, findings, capture.png), hasDesign };

  const candidate = { ...capture, facts, rung, pixels: validity.pixels };
  const key = chosen && !isBaseline && !stored ? judgementKey(project, rung, candidate, references) : undefined;
  const judgeAfresh = (): Promise<Judgement> => judge(project, candidate, references, stored?.listing);
  const judgement = await (key && judgements ? judgements.through(key, candidate, judgeAfresh) : judgeAfresh());
  if (!judgement.isMatch) await capture.inDetail();

  findings.push(...(await tokenFindings(candidate, references).catch(onPageFault([]))));
  const alternate =
    capture.alternate ?? (await captureForAccepting(candidate, judgement).catch(onPageFault(undefined)));
  const accepted = await findAcceptance(candidate, references);
  const { account, problem, measured, unchecked } = judgement;
  const evidence = { ...account, problem, measured, findings, unchecked, isStrict: config.strict };
  const decided =
    (await findFlakiness(capture, capture.repeats ?? [])) ??
    decide({ ...evidence, accepted: accepted.acceptance?.reason });

  const subject = { ...candidate, alternate, facts: { ...facts, findings } };
  const at = stored?.at ?? new Date().toISOString();
  const result = recordResult(project, { subject, references, judgement, accepted, decided, at });
  return withAddedNotes(project, { ...result, judgedWith: key });
}

/** An export frames only its component, and a baseline in its place must see the whole page. */
async function captureForAccepting(
  { live, facts }: Candidate,
  { measured, isMatch }: Judgement,
): Promise<Screenshot | undefined> {
  // A second screenshot of every plain match would slow each run for an accept that is seldom made.
  const isEnough = !measured || measured.kind === 'baseline' || (facts.isWholePage && isMatch);
  return isEnough ? undefined : live?.captureAsBaseline();
}
