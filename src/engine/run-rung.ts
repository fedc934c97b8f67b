import type { Capture, Capturer, SoundCapture } from '../capture/capturer';
import { wasReloaded } from '../capture/timeouts';
import { validate } from '../capture/validate';
import { tokenMismatches } from '../explain/variables';
import { invariantFindings } from '../invariants/check';
import { isFramed, type Screenshot } from '../model/capture';
import type { Config } from '../model/config';
import { toNodes } from '../model/element-tree';
import { isRenderFault } from '../model/errors';
import type { OwnResult } from '../model/run-state';
import type { Rung } from '../model/rung';
import type { Project } from '../project/project';
import { captureTargetFor, findReferences, type Counterpart, type Lookup, type References } from '../references/find';
import { decide, differenceIn } from '../verdict/decide';
import { RungFolder } from '../verdict/rung-folder';
import { withAddedNotes } from './added-notes';
import { unseenInCrop } from './against-baseline';
import { findAcceptance } from './base/acceptance';
import { compareLayersAlone, compareRung, type Compared } from './compare-stage';
import type { Reading } from './reading';
import { proveDifferences } from './known/known-stage';
import { findFlakiness } from './repeat';
import { judgementKey, recordInvalid, recordResult } from './result';
import { uncheckedIn } from './unchecked';

export interface RungSettings extends Lookup {
  previous?: OwnResult;
  repeat?: number;
  /** When the capture was taken, if it is a stored one. */
  at?: string;
}

function withInvariants(config: Config, rung: Rung, capture: Capture): Capture {
  if (capture.fatal || !capture.observed) return capture;
  const findings = [...capture.facts.findings, ...invariantFindings(config, rung, capture.observed)];
  return { ...capture, facts: { ...capture.facts, findings } };
}

/** A literal with the right value gives the same image as the token, so this is asked of every capture. */
async function withTokenFindings(capture: Capture, { chosen }: References): Promise<Capture> {
  const variables = chosen?.kind === 'export' ? (chosen.layers?.variables ?? {}) : {};
  if (capture.fatal || !capture.live || chosen?.kind !== 'export' || !Object.keys(variables).length) return capture;
  const { facts, live } = capture;
  const layers = compareLayersAlone(facts, chosen);
  const findings = layers ? await tokenMismatches(layers, variables, toNodes(facts.elements ?? []), live) : [];
  return { ...capture, facts: { ...facts, findings: [...facts.findings, ...findings] } };
}

function equalsBaseline({ png, facts }: Screenshot, { chosen }: References): boolean {
  if (chosen?.kind !== 'baseline') return false;
  return png.equals(chosen.png) && !!chosen.record && !Object.values(unseenInCrop(chosen, facts)).some(Boolean);
}

const isUnchanged = (
  project: Project,
  rung: Rung,
  shot: Screenshot,
  references: References,
  previous?: OwnResult,
): boolean =>
  previous?.judgedWith === judgementKey(project, rung, shot, references) &&
  new RungFolder(project, rung.id).holds(previous);

/** One rung's whole way: find the reference, capture, validate, compare, explain, decide, record. */
export async function runRung(
  project: Project,
  rung: Rung,
  capturer: Capturer,
  settings: RungSettings,
): Promise<OwnResult> {
  const references = await findReferences(project, rung, await capturer.system(), settings);
  return captureAndJudge(project, rung, capturer, references, settings);
}

export interface Tried {
  result: OwnResult;
  /** It comes from a used page, and holds only if the capturer finds that its render was independent. */
  isProvisional?: boolean;
}

/** What is unchecked is named by its element, which a quick capture has not read. */
const isClean = ({ measured, survey }: Reading): boolean => !differenceIn(measured) && !survey?.unmeasured.length;

/** How a capture compares with its export, if that is its reference. */
async function compareWithExport(
  { config }: Project,
  rung: Rung,
  capture: SoundCapture,
  references: References,
): Promise<Compared | undefined> {
  if (references.chosen?.kind !== 'export') return undefined;
  const validity = await validate(capture, { strict: config.strict, allowBlank: rung.rules.allowBlank });
  return validity.problem ? undefined : compareRung(config, { ...capture, rung, pixels: validity.pixels }, references);
}

/**
 * Like `runRung`, but quicker where the page has served other rungs of the file. Undefined if only a clean page can say
 * what the rung gives: it must then be run again, after the file's other rungs.
 */
export async function tryRung(
  project: Project,
  rung: Rung,
  capturer: Capturer,
  settings: RungSettings,
): Promise<Tried | undefined> {
  const { previous, repeat = 1 } = settings;
  const references = await findReferences(project, rung, await capturer.system(), settings);
  const taken = repeat === 1 ? await capturer.captureInUsedPage?.(captureTargetFor(references)) : undefined;
  if (!taken) return { result: await captureAndJudge(project, rung, capturer, references, settings) };
  const capture = withInvariants(project.config, rung, taken.capture);
  if (capture.fatal) return undefined;
  const isAsBefore =
    equalsBaseline(capture, references) ||
    (previous?.pass && isUnchanged(project, rung, capture, references, previous));
  const compared = isAsBefore ? undefined : await compareWithExport(project, rung, capture, references);
  const matches =
    (isAsBefore || (compared?.reading && isClean(compared.reading))) &&
    !capture.facts.findings.some(({ severity }) => severity === 'error');
  const full = matches ? capture : await taken.inFull();
  if (!full) return undefined;
  const judged = { ...full, facts: { ...full.facts, findings: capture.facts.findings } };
  return { result: await judge(project, rung, judged, references, settings, { compared }), isProvisional: true };
}

async function captureAndJudge(
  project: Project,
  rung: Rung,
  capturer: Capturer,
  references: References,
  settings: RungSettings,
): Promise<OwnResult> {
  const recapture = (): Promise<Capture> => capturer.capture(captureTargetFor(references));
  return judge(project, rung, withInvariants(project.config, rung, await recapture()), references, settings, {
    recapture,
  });
}

/** An export frames only its component, and a baseline in its place must see the whole page. */
async function captureForAccepting(
  { live, facts }: SoundCapture,
  { chosen }: References,
  reading?: Reading,
): Promise<Screenshot | undefined> {
  if (!reading || chosen?.kind === 'baseline') return undefined;
  // A second screenshot of every plain match would slow each run for an accept that is seldom made.
  const isEnough = facts.isWholePage && !differenceIn(reading.measured);
  return isEnough ? undefined : live?.captureAsBaseline().catch(ignoreRenderFault);
}

/** A page that does not stand being captured twice has still been judged. */
const ignoreRenderFault = (error: unknown): Promise<undefined> =>
  isRenderFault(error) || wasReloaded(error) ? Promise.resolve(undefined) : Promise.reject(error);

async function judge(
  project: Project,
  rung: Rung,
  taken: Capture,
  references: References,
  { previous, repeat = 1, at }: RungSettings,
  { compared, recapture }: { compared?: Compared; recapture?(): Promise<Capture> } = {},
): Promise<OwnResult> {
  const { config } = project;
  const capture = await withTokenFindings(taken, references);
  const hasDesign = references.exported?.kind === 'export' || undefined;
  if (capture.fatal)
    return { ...recordInvalid(project, rung, capture.fatal, capture.findings, capture.png), hasDesign };
  // An edit that leaves a failure as it is may still move its line.
  const mayHaveMoved = previous?.stale && previous.changes.some(({ source }) => source);
  if (previous && repeat === 1 && !mayHaveMoved && isUnchanged(project, rung, capture, references, previous))
    return withAddedNotes(project, { ...previous, stale: undefined, unknownParts: undefined });

  const validity = await validate(capture, { strict: config.strict, allowBlank: rung.rules.allowBlank });
  if (validity.problem)
    return { ...recordInvalid(project, rung, validity.problem, capture.facts.findings, capture.png), hasDesign };

  const subject = { ...capture, rung, pixels: validity.pixels };
  const { reading: proposed, problem } = compared ?? (await compareRung(config, subject, references));
  const { reading, account } = (proposed && (await proveDifferences(project, subject, references, proposed))) ?? {};
  const alternate = capture.alternate ?? (await captureForAccepting(capture, references, proposed));
  const accepted = await findAcceptance(subject, references);
  const unchecked = uncheckedIn(reading, capture.facts, references);
  const evidence = { ...account, problem, measured: reading?.measured, findings: capture.facts.findings };
  const decided =
    (recapture && (await findFlakiness(capture, repeat, recapture))) ??
    decide({ ...evidence, unchecked, isStrict: config.strict, accepted: accepted.acceptance?.reason });
  const result = await recordResult(project, {
    subject: { ...subject, alternate },
    references,
    reading,
    account,
    unchecked,
    accepted,
    decided,
    at: at ?? new Date().toISOString(),
  });
  return withAddedNotes(project, result);
}

/** Judges a result's stored capture again, with no browser, and against the same base. */
export async function runStored(project: Project, result: OwnResult, lookup: Lookup = {}): Promise<OwnResult> {
  const folder = new RungFolder(project, result.id);
  const { rung, at, shot, alternate } = folder.readCapture(result);
  const stored: Capturer = {
    system: async () => shot.facts.system,
    capture: async ({ design }) =>
      alternate && !!design !== isFramed(shot) ? { ...alternate, alternate: shot } : { ...shot, alternate },
  };
  const counterpartOf = async (): Promise<Counterpart> => {
    const { image, ...rest } = folder.readCounterpart();
    // What the styles showed is in the listing.
    return { ...rest, image: image && { ...image, readElements: () => undefined } };
  };
  const { snapshot, stale, unknownParts, against } = result;
  const settings = { at, counterpartOf: against ? counterpartOf : undefined, ...lookup };
  return { ...(await runRung(project, rung, stored, settings)), snapshot, stale, unknownParts };
}
