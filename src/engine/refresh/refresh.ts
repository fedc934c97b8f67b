import type { BrowserHost } from '../../capture/browser/launch';
import { isDifference } from '../../model/codes';
import { GateError } from '../../model/errors';
import type { OwnResult } from '../../model/run-state';
import { rootShift } from '../../model/stored';
import { Catalogue } from '../../plan/catalogue';
import { withLock } from '../../project/lock';
import type { Project } from '../../project/project';
import { imageHash } from '../../references/accepted';
import { captureTargetFor, findReferences } from '../../references/find';
import { RungFolder } from '../../verdict/rung-folder';
import { requireRun } from '../../verdict/verdict-file';
import { Base, chooseBase } from '../base/base';
import { lacksAsset } from '../review/choose';
import { write, type PlannedPart } from '../review/history';
import { rejudgeAround, type Rejudged } from '../review/rejudge';
import { buildToGate, runGate, type GateOptions } from '../run-gate';
import { lastSignedCommit } from './proof-base';
import { renewalOf } from './renewals';

export interface Refreshed extends Rejudged {
  /** The Storybook that proved it, if one was needed. */
  against?: string;
  /** Those of `ids` whose divergence became known differences. */
  diverged: string[];
  /** What still differs, and is for review. */
  left: { id: string; why: string }[];
}

type Outcome = { result: OwnResult } & Awaited<ReturnType<typeof renewalOf>>;

const mayBeRenewed = ({ source, code, reference, refreshable }: OwnResult): boolean =>
  source === 'story' && isDifference(code) && (reference?.kind === 'baseline' || !!refreshable);

/** A renewal holds only if the base, in today's renderer, gives the very image that the rung gives. */
async function proveRenewal(project: Project, result: OwnResult, base: Base): Promise<Outcome> {
  if (lacksAsset(result)) return { result, why: 'a file of it failed to load' };
  const captured = new RungFolder(project, result.id).readCapture(result);
  const references = await findReferences(project, captured.rung, captured.shot.facts.system, {});
  const renewal = await renewalOf(project, result, captured, references);
  if ('why' in renewal) return { result, ...renewal };
  const then = await (await base.open()).captureFor(result, captureTargetFor(references));
  if (!then) return { result, why: `${base.name} does not render it` };
  const isSame =
    (await imageHash(then)) === (await imageHash(captured.shot)) && !rootShift(then.facts, captured.shot.facts);
  return isSame ? { result, ...renewal } : { result, why: `its UI has changed since ${base.name}` };
}

async function renew(
  project: Project,
  taken: Set<string>,
  options: GateOptions,
  browsers: BrowserHost,
): Promise<Refreshed> {
  const run = requireRun(project);
  const differing = run.results.filter((result) => taken.has(result.id) && mayBeRenewed(result));
  const place = differing.length
    ? chooseBase(project, { ...options, against: options.against ?? lastSignedCommit(project) })
    : undefined;
  const base = place && new Base(project, place, browsers, options);
  const outcomes = base
    ? await Promise.all(differing.map((result) => proveRenewal(project, result, base))).finally(() => base.close())
    : [];
  const renewed = outcomes.filter((outcome) => 'edits' in outcome);
  const parts = renewed.map(({ result, edits }): PlannedPart => ({ ...result, kind: 'refresh', edits }));
  return {
    ...(await rejudgeAround(project, run, parts, () => write(project, parts))),
    against: base?.name,
    diverged: renewed.filter(({ kind }) => kind === 'divergence').map(({ result }) => result.id),
    left: outcomes.flatMap((outcome) => ('why' in outcome ? [{ id: outcome.result.id, why: outcome.why }] : [])),
  };
}

/** Runs the gate, and renews each baseline that its renderer has changed and its UI has not, as one transaction. */
export async function refresh(project: Project, options: GateOptions): Promise<Refreshed> {
  if (project.config.against)
    throw new GateError(
      'bad-request',
      'this project is compared with a base, so it has no stored baselines to refresh.',
    );
  // A dev server may order style sheets otherwise than the base's build.
  const dir = options.dir ?? (options.url ? undefined : await buildToGate(project, true));
  const catalogue = new Catalogue(project, { ...options, dir });
  try {
    const { verdict, taken } = await runGate(project, { ...options, dir, against: undefined }, catalogue);
    const [error] = verdict.errors;
    if (error) throw new GateError(error.code, error.text);
    return await withLock(project, () => renew(project, taken, options, catalogue.browsers));
  } finally {
    await catalogue.close();
  }
}
