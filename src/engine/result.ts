import { existsSync } from 'node:fs';
import type { LayerResult } from '../compare/layers/compare-layers';
import { encode, isPng, sizeOfPng } from '../image/png';
import { levelsFor } from '../invariants/levels';
import type { Screenshot } from '../model/capture';
import { isDifference } from '../model/codes';
import type { Decided } from '../model/decision';
import type { Problem } from '../model/errors';
import type { OwnResult } from '../model/run-state';
import { identityOf, type Rung } from '../model/rung';
import type { Finding, Unchecked } from '../model/verdict';
import { buildId } from '../project/package-files';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import type { References } from '../references/find';
import { divergenceFiles } from '../references/paths';
import { outcomeOf } from '../verdict/decide';
import { RungFolder } from '../verdict/rung-folder';
import { notesOn } from '../wording/notes';
import { EXPORT_CHANGED } from '../wording/reasons';
import type { Accepted } from './base/acceptance';
import type { Reading, Subject } from './reading';
import { isOlderRecord } from './against-baseline';
import { ignoreFindings } from './ignore-findings';
import type { Account } from './known/account';

const MAX_REGIONS = 50;
const MAX_UNMEASURED = 20;

const layerCounts = ({ total, unmeasured }: LayerResult): OwnResult['layers'] => ({
  checked: total - unmeasured.length,
  total,
  unmeasured: unmeasured.length ? unmeasured.slice(0, MAX_UNMEASURED) : undefined,
});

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

/** A capture that has been stored and read again has its keys in the schema's order. */
const withSortedKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

const keyOf = (parts: unknown[]): string => digest(JSON.stringify(parts, withSortedKeys));

/** Changes when anything that the list of differences depends on does. */
export function comparisonKey(
  { config }: Project,
  rung: Rung,
  { png, facts }: Screenshot,
  references: References,
): string {
  const { elements: _elements, fallbackFonts: _fonts, ...seen } = facts;
  const { chosen, exported, absence, problem } = references;
  const stored = [chosen?.hash, chosen?.kind === 'baseline' && chosen.record, exported?.hash, exported?.layers];
  const settings = [config.strict, config.regions, config.layers, config.invariants];
  return keyOf([buildId(), digest(png), rung, seen, stored, absence, problem, settings]);
}

/** Changes when anything that the result depends on does. */
export function judgementKey(project: Project, rung: Rung, shot: Screenshot, references: References): string {
  const { known, counterpart, acceptances } = references;
  return keyOf([
    comparisonKey(project, rung, shot, references),
    references.chosen?.path,
    known,
    hasOldDivergence(project, rung),
    counterpart && [counterpart.against, counterpart.broken, acceptances],
  ]);
}

const hasOldDivergence = (project: Project, { id }: Rung): boolean => existsSync(divergenceFiles(project, id).record);

/** Whether a difference may be the doing of another browser, or of an earlier release. */
function isRefreshable(
  project: Project,
  { rung, facts }: Subject,
  { chosen, counterpart }: References,
  reading?: Reading,
): boolean {
  const isOlder = chosen?.kind === 'baseline' && !!chosen.record && isOlderRecord(chosen.record, facts);
  return (
    rung.source === 'story' &&
    !counterpart &&
    (isOlder || !!reading?.measured.browsers || hasOldDivergence(project, rung))
  );
}

export interface Judged {
  subject: Subject & Screenshot;
  references: References;
  reading?: Reading;
  account?: Account;
  unchecked: Unchecked[];
  accepted: Accepted;
  decided: Decided;
  at: string;
}

/** Writes a rung's files, and returns its result. */
export async function recordResult(
  project: Project,
  { subject, references, reading, account, unchecked, accepted, decided, at }: Judged,
): Promise<OwnResult> {
  const { rung, png, facts } = subject;
  const { changes = [], known, found, accounted } = account ?? {};
  const { chosen, exported, absence, counterpart } = references;
  const agreement = known?.toSorted((a, b) => b.at.localeCompare(a.at))[0];
  const signature = accepted.acceptance ?? (chosen?.kind === 'baseline' ? chosen.signature : undefined);
  const signed = decided.code === 'diverged' ? agreement : signature;
  const { component, width } = facts.framing;
  const { measured, comparison, flattened } = reading ?? {};
  const folder = new RungFolder(project, rung.id);
  const hash = digest(png);
  const images = folder.saveImages({
    candidate: png,
    // Another theme's picture must not pass for this one's design.
    reference:
      !reading || measured?.layersOnly?.theme ? undefined : flattened ? await encode(flattened, 2) : chosen?.png,
    diff: comparison?.detail && (await encode(comparison.detail.drawDiff(), 2)),
  });
  folder.saveCapture({ rung, at, shot: subject, alternate: subject.alternate });
  if (counterpart) folder.saveCounterpart(counterpart);
  const outcome = outcomeOf(decided);
  return {
    ...identityOf(rung),
    ...outcome,
    renderValid: true,
    diffRatio: measured && !measured.misfit ? measured.ratio : null,
    threshold: measured?.threshold ?? null,
    thresholdOverridden: rung.rules.threshold === undefined ? undefined : true,
    match: measured?.layersOnly?.ownWords ? 'styles' : undefined,
    variableMode: measured?.layersOnly?.theme,
    layers: reading?.layers && layerCounts(reading.layers),
    unchecked: unchecked.length ? unchecked : undefined,
    changes,
    known,
    found,
    accounted,
    hasDesign: exported?.kind === 'export' || undefined,
    against: counterpart?.against,
    refreshable: (isDifference(decided.code) && isRefreshable(project, subject, references, reading)) || undefined,
    notes: notesOn(changes),
    findings: [
      ...facts.findings,
      ...accepted.findings,
      ...(chosen?.kind === 'baseline' ? [] : ignoreFindings(rung, chosen)),
      ...(absence ? [{ rule: 'no-reference', severity: 'warn', text: absence } as const] : []),
    ],
    regions: comparison?.regions.slice(0, MAX_REGIONS) ?? [],
    reference: chosen
      ? {
          kind: chosen.kind,
          path: chosen.path,
          hash: chosen.hash,
          layersHash: chosen.kind !== 'baseline' && chosen.layers ? keyOf([chosen.layers.root]) : undefined,
          madeAt: chosen.madeAt,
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
    judgedWith:
      outcome.status === 'error' || decided.code === 'flaky'
        ? undefined
        : judgementKey(project, rung, subject, references),
    fakeThemeLevel: rung.theme || rung.colorScheme ? levelsFor(project.config, rung)['fake-theme'] : undefined,
  };
}
