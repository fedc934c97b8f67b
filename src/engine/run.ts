import { debuglog } from 'node:util';
import { captureRung, captureRungs, type CaptureClient, type PlannedRung } from '../capture/service';
import { isDifference } from '../model/codes';
import type { Problem } from '../model/errors';
import type { OwnResult, Policy, RunRecord } from '../model/run-state';
import { bareRung, type Rung } from '../model/rung';
import type { Shard, Verdict } from '../model/verdict';
import type { Unit } from '../plan/unit';
import { currentCiRun } from '../project/ci';
import { ReferenceFiles } from '../project/impact/reference-files';
import { lockOutput, type OutputLock } from '../project/lock';
import type { Project } from '../project/project';
import { isReferenced } from '../references/coverage';
import { unusedReferences } from '../references/unused';
import { discardReports } from '../report/files';
import { replaceEvidence } from '../report/route-evidence';
import { ProgressLog } from '../verdict/progress';
import { previousRun, writeVerdict } from '../verdict/verdict-file';
import { OUTPUT_LOST, problemOf, UNFINISHED } from '../wording/errors/run';
import { withoutSecrets } from '../wording/secrets';
import type { Base } from './base/base';
import { JudgementCache } from './judgement-cache';
import { findGone } from './known/gone';
import { caughtUpHistory } from './moved/caught-up';
import { findWhoMoved } from './moved/who-moved';
import { findRenames } from './renames';
import { recordInvalid, resultWithout } from './result';
import { checkBuild, readHistory, type History, type SourceSettings } from './run-history';
import { RunResults, type KnownUnits } from './run-results';
import { requestFor } from './run-rung';

const debug = debuglog('design-gate');

export interface RunSettings extends SourceSettings {
  policy?: Policy;
  shard?: Shard;
  /** Takes the place of stored baselines. The run closes it. */
  base?: Base;
  repeat?: number;
  /** The selection is the whole plan for stories, so earlier results of other stories are not kept. */
  replacesStories?: boolean;
  signal?: AbortSignal;
  onNotice?(text: string): void;
}

export interface Taking {
  wanted?(rung: Rung): boolean;
  /** Leave the unit out unless it has a reference. */
  ifReferenced?: boolean;
}

/** A new difference that no style accounts for may lie in a cached capture of the base, and not in the branch. */
const mayBlameBase = ({ against, code, accounted, judgedWith }: OwnResult, previous?: OwnResult): boolean =>
  !!against && isDifference(code) && !accounted && judgedWith !== previous?.judgedWith;

/** One run of the gate, from taking the output folder to writing the verdict. Every way in drives one of these. */
export class Run {
  readonly errors: Problem[] = [];
  readonly results: RunResults;
  private readonly takenWhole = new Map<Unit, Promise<OwnResult[]>>();
  private readonly history: History;
  private readonly progress: ProgressLog;
  private readonly judgements: JudgementCache;
  private readonly referenceFiles: ReferenceFiles;
  private readonly common: Omit<RunRecord, 'results' | 'errors'>;

  private constructor(
    readonly project: Project,
    private readonly catalogue: KnownUnits,
    private readonly settings: RunSettings,
    private readonly lock: OutputLock,
  ) {
    discardReports(project);
    const { policy, shard, base, replacesStories } = settings;
    this.referenceFiles = new ReferenceFiles(project);
    this.history = readHistory(project, settings, base?.name);
    const { head, sources, previous, snapshotKey } = this.history;
    this.results = new RunResults(catalogue, previous, shard ? 'none' : replacesStories ? 'all but stories' : 'all');
    this.judgements = new JudgementCache(snapshotKey);
    this.common = { head, policy, shard, sources, ciRun: currentCiRun(), against: base?.summarise(() => true) };
    // Until the run ends, and for good if it is killed, no earlier pass may look current.
    const unfinished = { ...this.common, results: [...previous.values()], errors: [UNFINISHED] };
    this.progress = new ProgressLog(project, writeVerdict(project, unfinished, snapshotKey).generatedAt);
    // Before the lock's own handler, which gives it up.
    process.prependOnceListener('exit', this.keepFinished);
  }

  /** For a signal, which leaves time to put what is finished into the verdict itself. */
  private readonly keepFinished = (): void => {
    const run = this.lock.isHeld() && previousRun(this.project);
    if (run) writeVerdict(this.project, run);
  };

  static async begin(project: Project, catalogue: KnownUnits, settings: RunSettings = {}): Promise<Run> {
    const lock = await lockOutput(project);
    try {
      return new Run(project, catalogue, settings, lock);
    } catch (error) {
      await lock.release();
      throw error;
    }
  }

  /** Takes a unit's rungs, or those of them that are `wanted`. A unit is taken whole only once. */
  take(unit: Unit, { wanted, ifReferenced }: Taking = {}): Promise<OwnResult[]> {
    if (!ifReferenced && this.results.leftOut.delete(unit)) this.takenWhole.delete(unit);
    const taking = this.takenWhole.get(unit) ?? this.takeAfresh(unit, { wanted, ifReferenced });
    if (!wanted) this.takenWhole.set(unit, taking);
    return taking;
  }

  /** Fails a unit that was planned and never asked for, also if it was taken ahead. */
  async miss(unit: Unit, problem: Problem): Promise<void> {
    const { fresh, redone, plans } = this.results;
    for (const { id } of (await this.takenWhole.get(unit)) ?? []) fresh.delete(id);
    redone.add(unit.base);
    const rung = { ...bareRung(unit.base, unit.source), story: unit.story, importPath: unit.importPath };
    plans.push(rung);
    this.record(recordInvalid(this.project, rung, problem, []));
  }

  async finish(waiver?: Verdict['waiver']): Promise<Verdict> {
    const { base, signal, onNotice } = this.settings;
    try {
      await Promise.allSettled(this.takenWhole.values());
      if (!this.lock.isHeld()) this.errors.push(OUTPUT_LOST);
      const { error, notice } = checkBuild(this.project, this.history, this.results.plans);
      if (error) this.errors.push(error);
      if (notice) onNotice?.(notice);
      if (this.catalogue.knowsStories && !this.errors.length && !base?.problem) await this.recordRenames();
      if (base?.problem && !signal?.aborted) this.noteError(base.problem);
      return this.write(waiver);
    } finally {
      process.off('exit', this.keepFinished);
      await Promise.all([this.lock.release(), base?.close(), this.judgements.close()]);
    }
  }

  private write(waiver: Verdict['waiver']): Verdict {
    const { project, errors } = this;
    const { base } = this.settings;
    const { fresh, plans, leftOut, isWhole } = this.results;
    // What a broken run did not redo cannot be vouched for.
    const results = this.results
      .all()
      .map((one) => (errors.length && !fresh.has(one.id) ? { ...one, stale: true } : one));
    const isFull = isWhole && !errors.length;
    // A damaged record is the error of each rung that it is for, and then nothing is sure to be gone.
    const hasDamage = results.some(({ code }) => code === 'reference-unreadable');
    const verdict = writeVerdict(project, {
      ...this.common,
      against: base?.summarise((id) => this.results.mayUse(id)),
      results,
      waiver,
      errors,
      unused: isFull
        ? unusedReferences(project, plans, [...(base?.spent ?? []), ...caughtUpHistory(project, results)])
        : undefined,
      gone: isFull && !hasDamage ? findGone(project, results) : undefined,
      leftOut: leftOut.size ? [...leftOut].map((unit) => unit.base).sort() : undefined,
    });
    this.progress.remove();
    const routes = [...fresh.values()].filter(({ source }) => source === 'route');
    const areCaptured = !routes.some(({ status, renderValid }) => status === 'error' && !renderValid);
    if (routes.length && areCaptured && !errors.length) replaceEvidence(project, verdict);
    return verdict;
  }

  private async takeAfresh(unit: Unit, taking: Taking): Promise<OwnResult[]> {
    const { base, signal } = this.settings;
    const { wanted, ifReferenced } = taking;
    const results = new Map<string, OwnResult>();
    const keep = (result: OwnResult): void => void results.set(result.id, this.record(result));
    const fail = (rung: Rung, error: unknown): void => {
      debug('%s: %O', rung.id, error);
      keep(resultWithout(rung, problemOf(error)));
    };
    const capture = (choose: CaptureClient<OwnResult>['choose']): Promise<void> =>
      captureRungs(unit, { choose, requestFor: this.requester(), keep: (_, result) => keep(result), fail }, signal);

    if (!wanted) this.progress.add({ queued: unit.base });
    if (base && unit.source === 'story' && !ifReferenced) await base.prepare(unit);
    let isPlanned = false;
    await capture((plan) => {
      isPlanned = true;
      return this.choose(unit, plan, taking, keep);
    });
    const outdated = await this.withOutdatedBase([...results.values()]);
    if (outdated.size) await capture((plan) => plan.map(({ rung }) => rung).filter(({ id }) => outdated.has(id)));
    (await findWhoMoved(this.project, unit, [...results.values()], this.judgements, signal)).forEach(keep);
    // Only now may the unit's earlier results go: a cancelled run has not redone them all.
    if (!wanted && isPlanned && !signal?.aborted) this.results.redone.add(unit.base);
    return [...results.values()];
  }

  /** The rungs of a plan that are to be captured. `refuse` gets the result of each that cannot be. */
  private choose(unit: Unit, plan: PlannedRung[], taking: Taking, refuse: (result: OwnResult) => void): Rung[] {
    const { wanted, ifReferenced } = taking;
    if (ifReferenced && !plan.some(({ rung }) => isReferenced(this.project, rung))) {
      this.results.leftOut.add(unit);
      return [];
    }
    this.results.plans.push(...plan.map(({ rung }) => rung));
    const chosen: Rung[] = [];
    for (const { rung, problem } of plan.filter((one) => wanted?.(one.rung) ?? true)) {
      const clash = this.results.claim(rung.id, unit);
      if (clash) refuse(resultWithout(rung, this.noteError(problemOf(clash))));
      else if (problem) refuse(recordInvalid(this.project, rung, problem, []));
      else chosen.push(rung);
    }
    return chosen;
  }

  /** `formerId` is the id whose export a rung may have had. */
  private requester(formerId?: string): CaptureClient<OwnResult>['requestFor'] {
    const { project, judgements } = this;
    const { base, repeat } = this.settings;
    const counterpartOf = base && ((rung: Rung) => base.counterpartOf(rung));
    return (rung, system) => requestFor(project, rung, system, { counterpartOf, formerId, repeat, judgements });
  }

  /** The ids of those whose base gives another capture today than the cached one that they were compared with. */
  private async withOutdatedBase(results: OwnResult[]): Promise<Set<string>> {
    const { base, signal } = this.settings;
    const outdated = new Set<string>();
    for (const result of results.filter((one) => mayBlameBase(one, this.results.previous.get(one.id))))
      // The base keeps its own problem, which ends the run in an error.
      if (!signal?.aborted && (await base?.renew(result).catch(() => false))) outdated.add(result.id);
    return outdated;
  }

  private async recordRenames(): Promise<void> {
    const { base, signal } = this.settings;
    const { fresh, plans, previous } = this.results;
    const firsts = new Set(plans.filter(({ rules }) => rules.firstMode).map(({ id }) => id));
    const unitOf = (result: OwnResult): Unit | undefined =>
      this.catalogue.units.find((one) => one.base === result.base);
    const renamed = await findRenames(this.project, [...fresh.values()], {
      isUsed: (id) => this.results.mayUse(id),
      isFirstMode: (id) => firsts.has(id),
      runAs: (result, formerId) => captureRung(unitOf(result), result.id, this.requester(formerId), signal),
      previous,
      base,
    }).catch((error: unknown) => (base?.problem ? [] : Promise.reject(error)));
    for (const result of renamed) this.record(result);
  }

  private noteError(problem: Problem): Problem {
    if (!this.errors.some(({ text }) => text === problem.text)) this.errors.push(problem);
    return problem;
  }

  private record(result: OwnResult): OwnResult {
    const stamped = { ...this.referenceFiles.stamp(withoutSecrets(result)), snapshot: this.history.snapshotKey };
    this.results.fresh.set(result.id, stamped);
    this.progress.add({ result: stamped });
    return stamped;
  }
}
