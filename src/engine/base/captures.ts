import type { Capture, SoundCapture } from '../../capture/capturer';
import { captureRung, captureRungs, type CaptureRequest, type PlannedRung } from '../../capture/service';
import type { CaptureTarget } from '../../capture/target';
import { validate } from '../../capture/validate';
import { isMachineCode } from '../../model/codes';
import { GateError, type Problem } from '../../model/errors';
import { groupBy } from '../../model/group';
import { isUnplanned, type Rung } from '../../model/rung';
import type { Finding } from '../../model/verdict';
import type { Unit } from '../../plan/unit';
import type { Counterpart } from '../../references/find';
import { baseFailed } from '../../wording/errors/base';
import { problemOf } from '../../wording/errors/run';
import { reasonOf } from '../../wording/reasons';
import type { CaptureStore } from './capture-store';

/** If none of this many stories renders, from as many files as there are, the preview is at fault. */
const PROBES = 8;

/** How browsers and bundlers say that a story file did not arrive. */
const IMPORT_LOST = /Failed to fetch dynamically imported module|Unable to preload CSS|Loading (CSS )?chunk \S+ failed/;

/** A script or a style sheet of the base's own that did not arrive. Only a 404 can be the story's own mistake. */
function lostAsset(findings: Finding[], host: string, hasRendered: boolean): string | undefined {
  return findings.find(
    ({ request }) =>
      request?.host === host &&
      ['script', 'stylesheet'].includes(request.type) &&
      !(hasRendered && request.status === 404),
  )?.text;
}

/** No reference vouches for a capture of the base. */
const requestFor = async (target: CaptureTarget): Promise<CaptureRequest<Capture>> => ({
  target,
  use: async (capture) => (capture.fatal ? capture : { ...capture, facts: await capture.inDetail() }),
});

type Wanted = (rung: Rung) => boolean | Promise<boolean>;

/** Captures the rungs of a base as they are asked for, and each only once. */
export class BaseCaptures {
  /** The ids that this run has captured. */
  readonly fresh = new Set<string>();
  private readonly units: Map<string, Unit>;
  private readonly plans = new Map<string, string[]>();
  /** By rung, or by unit if it could not be planned. Never cached, as the fault may have been the machine's. */
  private readonly broken = new Map<string, Problem>();
  private hasRendered = false;
  private probing?: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly host: string,
    units: Unit[],
    private readonly store: CaptureStore,
    private readonly signal?: AbortSignal,
  ) {
    this.units = new Map(units.map((unit) => [unit.base, unit]));
  }

  /** Each unit with the ids of its rungs, where those are known. */
  get inventory(): { base: string; ids?: string[] }[] {
    return [...this.units.keys()].map((base) => ({ base, ids: this.plans.get(base) }));
  }

  /** Whether a unit has been gone through, in this run or an earlier one. */
  isTaken(base: string): boolean {
    const ids = this.plans.get(base) ?? this.store.readPlan(base);
    if (ids) this.plans.set(base, ids);
    return !!ids || !this.units.has(base);
  }

  async take(base: string, wanted: Wanted): Promise<void> {
    await this.capture(base, wanted);
    if (this.broken.size) await (this.probing ??= this.checkPreview());
  }

  async find(base: string, id: string): Promise<Pick<Counterpart, 'image' | 'broken'>> {
    const mayHave = this.isTaken(base) ? this.plans.get(base)?.includes(id) : !this.broken.has(base);
    let image = mayHave ? this.store.read(id) : undefined;
    if (mayHave && !image && !this.broken.has(id)) {
      this.store.remove(id);
      await this.take(base, (rung) => rung.id === id);
      image = this.store.read(id);
    }
    const problem = this.broken.get(id) ?? (this.plans.has(base) ? undefined : this.broken.get(base));
    return { image, broken: problem && reasonOf(problem) };
  }

  /** Captures a rung laid out as `target` says. Undefined if the base lacks it, or cannot render it. */
  async captureFor({ base, id }: Pick<Rung, 'base' | 'id'>, target: CaptureTarget): Promise<SoundCapture | undefined> {
    const capture = await captureRung(this.units.get(base), id, () => requestFor(target), this.signal);
    return capture?.fatal ? undefined : capture;
  }

  /** Drops a capture of an earlier run, so that the next `find` takes it again. */
  forget(id: string): void {
    this.store.remove(id);
  }

  private async capture(base: string, wanted: Wanted): Promise<void> {
    const unit = this.units.get(base);
    if (!unit) return;
    await captureRungs<Capture>(
      unit,
      {
        choose: (plan) => this.choose(base, plan, wanted),
        requestFor: () => requestFor({}),
        keep: (rung, capture) => this.keep(rung, capture),
        fail: ({ id }, error) => this.noteBroken(id, problemOf(error)),
      },
      this.signal,
    );
    const ids = this.plans.get(base);
    if (ids && !this.signal?.aborted) this.store.savePlan(base, ids);
  }

  private async choose(base: string, plan: PlannedRung[], wanted: Wanted): Promise<Rung[]> {
    const ids = plan.map(({ rung }) => rung.id);
    if (!plan.some(({ rung }) => isUnplanned(rung))) this.plans.set(base, ids);
    const chosen: Rung[] = [];
    for (const { rung, problem } of plan) {
      if (problem) this.noteBroken(rung.id, problem);
      else if (this.store.has(rung.id)) this.hasRendered = true;
      else if (!this.broken.has(rung.id) && (await wanted(rung))) chosen.push(rung);
    }
    return chosen;
  }

  private async keep({ id, rules }: Rung, capture: Capture): Promise<void> {
    const problem = capture.fatal ?? (await validate(capture, { strict: false, allowBlank: rules.allowBlank })).problem;
    const lost = lostAsset(capture.fatal ? capture.findings : capture.facts.findings, this.host, !problem);
    if (lost) throw baseFailed(this.name, 'load', `${id}: ${lost}`);
    if (capture.fatal || problem) return problem && this.noteBroken(id, problem);
    await this.store.save(id, capture);
    this.fresh.add(id);
    this.hasRendered = true;
  }

  private noteBroken(id: string, problem: Problem): void {
    if (problem.code === 'storybook-unreachable') throw baseFailed(this.name, 'start', problem.text);
    if (IMPORT_LOST.test(problem.text)) throw baseFailed(this.name, 'load', `${id}: ${problem.text}`);
    if (isMachineCode(problem.code)) throw new GateError(problem.code, problem.text);
    this.broken.set(id, problem);
  }

  /** A decorator that throws breaks every story, which must not make every story new. */
  private async checkPreview(): Promise<void> {
    const files = [...groupBy([...this.units.values()], ({ importPath = '' }) => [importPath]).values()];
    const spread = files.flatMap((units) => units.map((unit, place) => ({ unit, place })));
    for (const { unit } of spread.sort((a, b) => a.place - b.place).slice(0, PROBES))
      if (!this.hasRendered) await this.capture(unit.base, () => true);
    const [first] = this.broken;
    if (first && !this.hasRendered && !this.signal?.aborted)
      throw baseFailed(this.name, 'render', `No story that was tried renders. ${first[0]}: ${reasonOf(first[1])}`);
  }
}
