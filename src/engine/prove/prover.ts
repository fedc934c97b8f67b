import { undosOf, type Found } from '../../explain/element-names';
import { differenceWithin } from '../../image/pixels';
import type { Config } from '../../model/config';
import { area } from '../../model/geometry';
import type { Rulings } from '../../model/known';
import type { Override } from '../../model/shape';
import type { Export } from '../../references/exports';
import type { Baseline } from '../../references/find';
import { compareWithReference } from '../compare-stage';
import type { Reading, Subject } from '../reading';

/** A capture of the page with `overrides`, and how it compares with the reference. */
export interface Trial {
  subject: Subject;
  reading: Reading;
  overrides: Override[];
}

/** What one trial has proved, and the overrides that it added. */
export interface Kept {
  changes: Found[];
  overrides: Override[];
}

/** What one rung's trials may cost, counted in those of a small image. It never depends on the machine's speed. */
const BUDGET = 36;
/** A trial takes twice as long with this many pixels, or with this many deviations to follow. */
const DOUBLING = { pixels: 2_000_000, deviations: 10 };

const costOf = ({ subject, reading }: Trial): number =>
  1 + area(subject.pixels) / DOUBLING.pixels + (reading.survey?.deviations.length ?? 0) / DOUBLING.deviations;

/** Tries proposals in a rung's live page. Those that hold stay in the page, so its state shows what is left. */
export class Prover {
  private kept: Kept[] = [];
  readonly rulings: Rulings = {};
  /** The page with the reference's value for all that is proved. */
  state: Trial;
  private spent = 0;

  constructor(
    private readonly config: Config,
    readonly subject: Subject,
    reading: Reading,
    readonly reference: Baseline | Export,
  ) {
    this.state = { subject, reading, overrides: [] };
  }

  get proved(): Found[] {
    return this.kept.flatMap(({ changes }) => changes);
  }

  /** Whether there is a page, and the budget for a trial that may come to nothing. */
  get canTry(): boolean {
    return !!this.subject.live && this.spent < BUDGET;
  }

  /** Captures the state with more overrides. */
  try(more: Override[]): Promise<Trial> {
    return this.capture([...this.state.overrides, ...more]);
  }

  /** Whether these were the last to be kept, so that the page without them is an earlier state. */
  endsWith(some: Kept[]): boolean {
    return this.kept.slice(-some.length).every((one) => some.includes(one));
  }

  /** Captures the state without some of what it has kept. */
  tryWithout(some: Kept[]): Promise<Trial> {
    return this.capture(this.kept.filter((one) => !some.includes(one)).flatMap(({ overrides }) => overrides));
  }

  private async capture(overrides: Override[]): Promise<Trial> {
    const { live, rung } = this.subject;
    if (!live) return this.state;
    const subject = { ...(await live.captureWith(overrides)), rung };
    const trial = { subject, overrides, reading: await this.read(subject) };
    this.spent += costOf(trial);
    return trial;
  }

  /** Takes `changes` as proved by `trial`. Their regions are in the capture's pixels. */
  keep(trial: Trial, changes: Found[]): Kept {
    const [before, after] = [this.state.subject.pixels, trial.subject.pixels];
    const kept = {
      changes: changes.map((change) => ({ ...change, weight: differenceWithin(before, after, change.region) })),
      overrides: trial.overrides.slice(this.state.overrides.length),
    };
    this.kept.push(kept);
    this.state = trial;
    return kept;
  }

  /** Takes back what `trial` did without. */
  drop(trial: Trial, some: Kept[]): void {
    this.kept = this.kept.filter((one) => !some.includes(one));
    this.state = trial;
  }

  /** Takes changes whose values were read from both sides, with one trial for all of them. */
  async keepAll(changes: Found[]): Promise<void> {
    if (changes.length) this.keep(await this.try(undosOf(changes)), changes);
  }

  /** Rules proposals of the layers out, and compares the state again without them. */
  async ruleOut(keys: string[], ruling: Rulings[string]): Promise<void> {
    for (const key of keys) this.rulings[key] = ruling;
    this.state = { ...this.state, reading: await this.read(this.state.subject) };
  }

  private read(subject: Subject): Promise<Reading> {
    return compareWithReference(subject, this.reference, this.config, this.rulings);
  }
}
