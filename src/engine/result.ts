import { existsSync } from 'node:fs';
import { isPng, sizeOfPng } from '../image/png';
import { levelsFor } from '../invariants/levels';
import type { Screenshot } from '../model/capture';
import { isDifference } from '../model/codes';
import type { Decided, Measured } from '../model/decision';
import type { Problem } from '../model/errors';
import { figmaLink } from '../model/figma-link';
import type { OwnResult } from '../model/run-state';
import { identityOf, type Rung } from '../model/rung';
import type { Finding } from '../model/verdict';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import type { References } from '../references/find';
import { divergenceFiles } from '../references/paths';
import { outcomeOf } from '../verdict/decide';
import { RungFolder } from '../verdict/rung-folder';
import { withWhoMoved } from '../wording/moved';
import { notesOn } from '../wording/notes';
import { EXPORT_CHANGED } from '../wording/reasons';
import type { Accepted } from './base/acceptance';
import type { Judgement } from './judge';
import { keyOf } from './keys';
import type { Subject } from './reading';
import { isOlderRecord } from './against-baseline';
import { ignoreFindings } from './ignore-findings';

/** A result for a rung that has no sound image. */
export function resultWithout(rung: Rung, problem: Problem, findings: Finding[] = []): OwnResult {
  return {
    ...identityOf(rung),
    ...outcomeOf(problem),
    renderValid: false,
    diffRatio: null,
    threshold: null,
    changes: [],
    notes: [],
    findings,
    regions: [],
    reference: null,
    images: {},
    setPlan: rung.rules.setPlan,
  };
}

export function recordInvalid(
  project: Project,
  rung: Rung,
  problem: Problem,
  findings: Finding[],
  png?: Buffer,
): OwnResult {
  const images = new RungFolder(project, rung.id).saveImages({ candidate: png && isPng(png) ? png : undefined });
  return { ...resultWithout(rung, problem, findings), images };
}

const hasOldDivergence = (project: Project, { id }: Rung): boolean => existsSync(divergenceFiles(project, id).record);

/** Whether a difference may be the doing of another browser, or of an earlier release. */
function isRefreshable(
  project: Project,
  { rung, facts }: Subject,
  { chosen, counterpart }: References,
  measured?: Measured,
): boolean {
  const isOlder = chosen?.kind === 'baseline' && !!chosen.record && isOlderRecord(chosen.record, facts);
  return (
    rung.source === 'story' && !counterpart && (isOlder || !!measured?.browsers || hasOldDivergence(project, rung))
  );
}

export interface Judged {
  subject: Subject & Screenshot;
  references: References;
  judgement: Judgement;
  accepted: Accepted;
  decided: Decided;
  at: string;
}

/** Writes a rung's files, and returns its result. */
export function recordResult(
  project: Project,
  { subject, references, judgement, accepted, decided, at }: Judged,
): OwnResult {
  const { rung, png, facts } = subject;
  const { measured, account, listing, layers, regions, unchecked, pictures } = judgement;
  const { changes = [], known, found, accounted } = account ?? {};
  const { chosen, exported, absence, counterpart } = references;
  const agreement = known?.toSorted((a, b) => b.at.localeCompare(a.at))[0];
  const signature = accepted.acceptance ?? (chosen?.kind === 'baseline' ? chosen.signature : undefined);
  const signed = decided.code === 'diverged' ? agreement : signature;
  const { component, width } = facts.framing;
  const folder = new RungFolder(project, rung.id);
  const hash = digest(png);
  const images = folder.saveImages({
    candidate: png,
    // Another theme's picture must not pass for this one's design.
    reference: !measured || measured.layersOnly?.theme ? undefined : (pictures.reference ?? chosen?.png),
    diff: pictures.diff,
    // Only a stored capture's changes say who moved yet.
    earlier: changes.some(({ designChange }) => designChange) ? folder.read('earlier.png') : undefined,
  });
  folder.saveCapture({ rung, at, shot: subject, alternate: subject.alternate });
  if (listing) folder.saveListing(listing);
  if (counterpart) folder.saveCounterpart(counterpart);
  const outcome = outcomeOf(decided);
  return {
    ...identityOf(rung),
    ...outcome,
    reason: isDifference(outcome.code) ? withWhoMoved(outcome.reason, changes) : outcome.reason,
    renderValid: true,
    diffRatio: measured && !measured.misfit ? measured.ratio : null,
    threshold: measured?.threshold ?? null,
    thresholdOverridden: rung.rules.threshold === undefined ? undefined : true,
    match: measured?.layersOnly?.ownWords ? 'styles' : undefined,
    variableMode: measured?.layersOnly?.theme,
    layers,
    unchecked: unchecked.length ? unchecked : undefined,
    changes,
    known,
    found,
    accounted,
    hasDesign: exported?.kind === 'export' || undefined,
    against: counterpart?.against,
    refreshable: (isDifference(decided.code) && isRefreshable(project, subject, references, measured)) || undefined,
    notes: notesOn(changes),
    findings: [
      ...facts.findings,
      ...accepted.findings,
      ...(chosen?.kind === 'baseline' ? [] : ignoreFindings(rung, chosen)),
      ...(absence ? [{ rule: 'no-reference', severity: 'warn', text: absence } as const] : []),
    ],
    regions,
    reference: chosen
      ? {
          kind: chosen.kind,
          path: chosen.path,
          hash: chosen.hash,
          layersHash: chosen.kind !== 'baseline' && chosen.layers ? keyOf([chosen.layers.root]) : undefined,
          madeAt: chosen.madeAt,
          figmaUrl: chosen.kind !== 'baseline' && chosen.synced ? figmaLink(chosen.synced) : undefined,
          variant: chosen.kind === 'baseline' ? undefined : chosen.variant,
          why: chosen.kind !== 'baseline' && chosen.changed ? EXPORT_CHANGED : undefined,
          overrides: chosen.kind === 'baseline' && exported?.kind === 'export' ? exported.path : undefined,
        }
      : null,
    signOff: signed && { by: signed.by, at: signed.at, reason: signed.reason },
    images,
    capture: {
      ...sizeOfPng(png),
      hash,
      at,
      scale: facts.framing.scale,
      crop: facts.framing.rule,
      origin: facts.origin,
      anchor: facts.anchor,
      layout: component || width ? { component, width } : undefined,
      background: facts.background,
      place: facts.place,
      browser: facts.browser,
    },
    setPlan: rung.rules.setPlan,
    fakeThemeLevel: rung.theme || rung.colorScheme ? levelsFor(project.config, rung)['fake-theme'] : undefined,
  };
}
