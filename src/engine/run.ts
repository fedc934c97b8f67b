import { debuglog } from 'node:util';
import { isDifference } from '../model/codes';
import type { Problem } from '../model/errors';
import { LIMITS } from '../model/limits';
import type { OwnResult, Policy, RunRecord, Snapshot } from '../model/run-state';
import { bareRung, isUnplanned, type Rung } from '../model/rung';
import type { Shard, Verdict } from '../model/verdict';
import type { Catalogue } from '../plan/catalogue';
import type { Planned, Unit } from '../plan/unit';
import { currentCiRun } from '../project/ci';
import { headCommit } from '../project/git';
import type { Importers } from '../project/impact/graph';
import { ReferenceFiles } from '../project/impact/reference-files';
import { takeSnapshot } from '../project/impact/snapshot';
import { asBuilt, findStale, modulesAmong } from '../project/impact/stale';
import { lockOutput, type OutputLock } from '../project/lock';
import { digest } from '../project/names';
import type { Project } from '../project/project';
import { isReferenced } from '../references/coverage';
import type { Lookup } from '../references/find';
import { unusedReferences } from '../references/unused';
import { discardReports } from '../report/files';
import { replaceEvidence } from '../report/route-evidence';
import { ProgressLog } from '../verdict/progress';
import { previousRun, writeVerdict } from '../verdict/verdict-file';
import { duplicateId, OUTPUT_LOST, problemOf, staleBuild, tooManyRungs, UNFINISHED } from '../wording/errors/run';
import { withoutSecrets } from '../wording/secrets';
import { listSome, nearest } from '../wording/words';
import type { Base } from './base/base';
import { findGone } from './known/gone';
import { findRenames } from './renames';
import { recordInvalid, resultWithout } from './result';
import { runRung, tryRung, type Tried } from './run-rung';

const debug = debuglog('design-gate');

/** The units that a run knows of. */
export type KnownUnits = Pick<Catalogue, 'units' | 'knowsStories'>;

export interface RunSettings {
  policy?: Policy;
  shard?: Shard;
  /** Takes the place of stored baselines. The run closes it. */
  base?: Base;
  repeat?: number;
  importers?: Importers;
  /** The folder of the static build that is captured, which may be older than the sources. */
  build?: string;
  /** The UI files as they are now, if the caller has already read them. */
  snapshot?: Snapshot;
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
  /** Results of earlier runs, with those marked that have gone stale. */
  readonly previous: Map<string, OwnResult>;
  readonly fresh = new Map<string, OwnResult>();
  private readonly takenWhole = new Map<Unit, Promise<OwnResult[]>>();
  private readonly replaced = new Set<string>();
  private readonly owners = new Map<string, { unit: Unit; id: string }>();
  private readonly leftOut = new Set<Unit>();
  private readonly plans: Rung[] = [];
  private readonly progress: ProgressLog;
  private readonly snapshotKey: string;
  /** The files that were edited after the static build was made. */
  private readonly unbuilt: string[];
  private readonly referenceFiles: ReferenceFiles;
  private readonly common: Omit<RunRecord, 'results' | 'errors'>;

  private constructor(
    readonly project: Project,
    private readonly catalogue: KnownUnits,
    private readonly settings: RunSettings,
    private readonly lock: OutputLock,
  ) {
    discardReports(project);
    this.referenceFiles = new ReferenceFiles(project);
    const { policy, shard, importers, base } = settings;
    const last = previousRun(project);
    // This run's module graph also clears results that were taken without one.
    const known = last?.sources && { ...last.sources, importers: importers ?? last.sources.importers };
    const stale = last && findStale(project, { ...last, sources: known });
    const isStale = ({ id, source, hasDesign, against, renderValid }: OwnResult): boolean =>
      stale?.has(id) || (source === 'story' && renderValid && !hasDesign && against !== base?.name);
    this.previous = new Map(last?.results.map((rung) => [rung.id, { ...rung, stale: isStale(rung) || undefined }]));
    const current = settings.snapshot ?? takeSnapshot(project, Object.keys(importers ?? {}));
    const { snapshot, unbuilt } = asBuilt(project, current, settings.build);
    this.unbuilt = unbuilt;
    this.snapshotKey = digest(JSON.stringify(snapshot.files));
    const head = headCommit(project.root);
    const sources = {
      importers,
      snapshots: { ...last?.sources?.snapshots, [this.snapshotKey]: { ...snapshot, head } },
    };
    this.common = { head, policy, shard, sources, ciRun: currentCiRun(), against: base?.summarise(() => true) };
    // Until the run ends, and for good if it is killed, no earlier pass may look current.
    const unfinished = { ...this.common, results: [...this.previous.values()], errors: [UNFINISHED] };
    this.progress = new ProgressLog(project, writeVerdict(project, unfinished, this.snapshotKey).generatedAt);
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
    if (!ifReferenced && this.leftOut.delete(unit)) this.takenWhole.delete(unit);
    const taking = this.takenWhole.get(unit) ?? this.visit(unit, { wanted, ifReferenced });
    if (!wanted) this.takenWhole.set(unit, taking);
    return taking;
  }

  /** Fails a unit that was planned and never asked for, also if it was taken ahead. */
  async miss(unit: Unit, problem: Problem): Promise<void> {
    for (const { id } of (await this.takenWhole.get(unit)) ?? []) this.fresh.delete(id);
    this.replaced.add(unit.base);
    const rung = { ...bareRung(unit.base, unit.source), story: unit.story, importPath: unit.importPath };
    this.plans.push(rung);
    this.record(this.failed(rung, problem));
  }

  /** Whether `id`, as `builtFrom` gives it, has a result that is not stale. */
  hasCurrent(id: string): boolean {
    const results = this.results().filter((rung) => [rung.id, rung.base, rung.story].includes(id));
    return results.length > 0 && results.every(({ stale }) => !stale);
  }

  async finish(waiver?: Verdict['waiver']): Promise<Verdict> {
    const { base, signal } = this.settings;
    try {
      await Promise.allSettled(this.takenWhole.values());
      if (!this.lock.isHeld()) this.errors.push(OUTPUT_LOST);
      this.checkBuild();
      if (this.catalogue.knowsStories && !this.errors.length && !base?.problem) await this.recordRenames();
      if (base?.problem && !signal?.aborted && !this.errors.some(({ text }) => text === base.problem?.text))
        this.errors.push(base.problem);
      // What a broken run did not redo cannot be vouched for.
      const results = this.withUnknownParts(this.results()).map((rung) =>
        this.errors.length && !this.fresh.has(rung.id) ? { ...rung, stale: true } : rung,
      );
      const verdict = writeVerdict(this.project, {
        ...this.common,
        against: base?.summarise((id) => this.mayUse(id)),
        results,
        waiver,
        unused: this.isFull() ? unusedReferences(this.project, this.plans, base?.spent) : undefined,
        gone: this.isFull() ? this.findGone(results) : undefined,
        leftOut: this.leftOut.size ? [...this.leftOut].map(({ base }) => base).sort() : undefined,
        errors: this.errors,
      });
      this.progress.remove();
      const routes = [...this.fresh.values()].filter(({ source }) => source === 'route');
      if (
        routes.length &&
        !this.errors.length &&
        !routes.some(({ status, renderValid }) => status === 'error' && !renderValid)
      )
        replaceEvidence(this.project, verdict);
      return verdict;
    } finally {
      process.off('exit', this.keepFinished);
      await Promise.all([this.lock.release(), base?.close()]);
    }
  }

  /** A build that lacks an edit to one of its own modules is an error. Any other file only may have changed it. */
  private checkBuild(): void {
    const { project, unbuilt, settings } = this;
    const lacking = modulesAmong(project, unbuilt, this.plans, settings.importers);
    if (lacking.length) this.errors.push(staleBuild(lacking));
    else if (unbuilt.length)
      settings.onNotice?.(
        `The build is older than your edits to ${listSome(unbuilt)}, so its results are stale. Build Storybook again.`,
      );
  }

  private async recordRenames(): Promise<void> {
    const { base } = this.settings;
    const firsts = new Set(this.plans.filter(({ rules }) => rules.firstMode).map(({ id }) => id));
    const renamed = await findRenames(this.project, [...this.fresh.values()], {
      isUsed: (id) => this.mayUse(id),
      isFirstMode: (id) => firsts.has(id),
      runAs: (result, formerId) => this.runAs(result, formerId),
      previous: this.previous,
      base,
    }).catch((error: unknown) => (base?.problem ? [] : Promise.reject(error)));
    for (const result of renamed) this.record(result);
  }

  private get lookup(): Lookup {
    const { base } = this.settings;
    return { counterpartOf: base && ((rung) => base.counterpartOf(rung)) };
  }

  /** Captures a rung again, for the export that it may have had under another id. */
  private async runAs({ id, base }: OwnResult, formerId: string): Promise<OwnResult | undefined> {
    let result: OwnResult | undefined;
    await this.catalogue.units
      .find((unit) => unit.base === base)
      ?.visit(async (planned) => {
        const own = planned.find(({ rung }) => rung.id === id);
        if (own && !own.problem)
          result = await runRung(this.project, own.rung, own.capturer, { ...this.lookup, formerId });
      });
    return result;
  }

  /** A damaged record is the error of each rung that it is for, and then nothing is sure to be gone. */
  private findGone(results: OwnResult[]): Verdict['gone'] {
    return results.some(({ code }) => code === 'reference-unreadable') ? undefined : findGone(this.project, results);
  }

  /** Whether every rung of the project was planned. */
  private isFull(): boolean {
    const { units, knowsStories } = this.catalogue;
    return (
      knowsStories &&
      !this.errors.length &&
      !this.plans.some(isUnplanned) &&
      units.every(({ base }) => this.replaced.has(base)) &&
      !!units.length
    );
  }

  /** Whether a rung has this id, or could have in a unit that this run did not plan or left out. */
  private mayUse(id: string): boolean {
    if (this.fresh.has(id)) return true;
    const isOpen = (unit: Unit): boolean => {
      const own = this.fresh.get(unit.base);
      return !this.replaced.has(unit.base) || this.leftOut.has(unit) || (!!own && isUnplanned(own));
    };
    return this.catalogue.units.some((unit) => (id === unit.base || id.startsWith(`${unit.base}--`)) && isOpen(unit));
  }

  private async visit(unit: Unit, { wanted, ifReferenced }: Taking): Promise<OwnResult[]> {
    const { signal } = this.settings;
    const results: OwnResult[] = [];
    /** The rungs that need a second turn, each with the result that a used page gave, if it gave one. */
    const putOff = new Map<string, OwnResult | undefined>();
    let isPlanned = false;
    const runEach = async (rungs: Planned[], run: typeof tryRung): Promise<void> => {
      for (const planned of rungs) {
        const tried = signal?.aborted ? undefined : await this.resultOf(planned, unit, run);
        if (!tried || tried.isProvisional) putOff.set(planned.rung.id, tried?.result);
        else if (!signal?.aborted) results.push(this.record(tried.result));
      }
    };
    const conclude: typeof tryRung = async (project, rung, capturer, settings) => {
      const first = putOff.get(rung.id);
      return {
        result: first && (await capturer.isIndependent?.()) ? first : await runRung(project, rung, capturer, settings),
      };
    };
    if (!wanted) this.progress.add({ queued: unit.base });
    if (this.settings.base && unit.source === 'story' && !ifReferenced) await this.settings.base.prepare(unit);
    await unit.visit(
      async (planned) => {
        isPlanned = true;
        if (ifReferenced && !planned.some(({ rung }) => isReferenced(this.project, rung)))
          return void this.leftOut.add(unit);
        this.plans.push(...planned.map(({ rung }) => rung));
        await runEach(
          planned.filter(({ rung }) => wanted?.(rung) ?? true),
          tryRung,
        );
      },
      { signal },
    );
    if (putOff.size)
      await unit.visit((planned) => runEach(planned.filter(({ rung }) => putOff.has(rung.id)).reverse(), conclude), {
        turn: 'second',
        signal,
      });
    // Only now may the unit's earlier results go: a cancelled run has not redone them all.
    if (!wanted && isPlanned && !signal?.aborted) this.replaced.add(unit.base);
    return results;
  }

  private async resultOf(planned: Planned, unit: Unit, run: typeof tryRung): Promise<Tried | undefined> {
    const { rung } = planned;
    try {
      this.claim(rung.id, unit);
      if (planned.problem) return { result: this.failed(rung, planned.problem) };
      const settings = { ...this.lookup, previous: this.previous.get(rung.id), repeat: this.settings.repeat };
      const tried = await run(this.project, rung, planned.capturer, settings);
      return tried && mayBlameBase(tried.result, settings.previous) && (await this.settings.base?.renew(rung))
        ? { result: await runRung(this.project, rung, planned.capturer, settings) }
        : tried;
    } catch (error) {
      debug('%s: %O', rung.id, error);
      return { result: resultWithout(rung, problemOf(error)) };
    }
  }

  /** Ids that differ only in case would share files on macOS and Windows. */
  private claim(id: string, unit: Unit): void {
    const key = id.toLowerCase();
    const owner = this.owners.get(key);
    const clash = owner && (owner.unit !== unit || owner.id !== id);
    const problem = clash ? duplicateId(id) : !owner && this.owners.size >= LIMITS.rungs && tooManyRungs();
    if (!problem) return void this.owners.set(key, { unit, id });
    if (!this.errors.some(({ text }) => text === problem.message)) this.errors.push(problemOf(problem));
    throw problem;
  }

  private failed(rung: Rung, problem: Problem): OwnResult {
    return recordInvalid(this.project, rung, problem, []);
  }

  private record(result: OwnResult): OwnResult {
    const stamped = { ...this.referenceFiles.stamp(withoutSecrets(result)), snapshot: this.snapshotKey };
    this.fresh.set(result.id, stamped);
    this.progress.add({ result: stamped });
    return stamped;
  }

  /** This run's results, and those of earlier runs whose rungs still exist and were not redone. */
  private results(): OwnResult[] {
    const bases = new Set(this.catalogue.units.map(({ base }) => base));
    const exists = ({ base, source }: OwnResult): boolean =>
      source === 'story'
        ? !this.settings.replacesStories && (bases.has(base) || !this.catalogue.knowsStories)
        : bases.has(base);
    const planned = new Set([...this.fresh.values()].map(({ base }) => base));
    const isSuperseded = (rung: OwnResult): boolean => isUnplanned(rung) && planned.has(rung.base);
    const kept = this.settings.shard
      ? []
      : [...this.previous.values()].filter(
          (rung) => !this.fresh.has(rung.id) && !this.replaced.has(rung.base) && exists(rung) && !isSuperseded(rung),
        );
    // A rung was not renamed from one that is back.
    const unrenamed = kept.map((rung) =>
      rung.renamedFrom && this.mayUse(rung.renamedFrom.id) ? { ...rung, renamedFrom: undefined, stale: true } : rung,
    );
    return [...unrenamed, ...this.fresh.values()];
  }

  private withUnknownParts(rungs: OwnResult[]): OwnResult[] {
    if (!this.catalogue.knowsStories) return rungs;
    const { units } = this.catalogue;
    const known = new Set([...rungs.map(({ id }) => id), ...units.flatMap(({ base, story }) => [base, story ?? base])]);
    const mayExist = (id: string): boolean =>
      known.has(id) || units.some(({ base }) => id.startsWith(`${base}--`) && !this.replaced.has(base));
    return rungs.map((rung) => {
      const unknown = rung.builtFrom
        .filter((id) => !mayExist(id))
        .map((id) => ({ id, nearest: nearest(id, [...known]) }));
      return { ...rung, unknownParts: unknown.length ? unknown : undefined };
    });
  }
}
