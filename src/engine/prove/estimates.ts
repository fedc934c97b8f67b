import type { LivePage } from '../../capture/capturer';
import type { Deviation } from '../../compare/export/deviations';
import { distanceOf, keyOfDeviation } from '../../compare/export/distance';
import type { Survey } from '../../compare/export/survey';
import { inImage, type Found } from '../../explain/element-names';
import { dashGuesses, stackingGuesses } from '../../explain/export/box-guesses';
import { causesFirst, onlyMadeRoom } from '../../explain/export/causes';
import { contextOf, type Context, type Guess } from '../../explain/export/guess';
import { iconSizeGuesses } from '../../explain/export/icon-guesses';
import {
  describeSize,
  fitsLayers,
  isWithinText,
  layoutGuesses,
  likeliestLayouts,
} from '../../explain/export/layout-guesses';
import { deviationsOn, isRival, mends, residueOf, type Mend } from '../../explain/export/mends';
import { paintGuesses } from '../../explain/export/paint-guesses';
import { linesLike } from '../../explain/export/text-guesses';
import type { LayerTree } from '../../model/layer';
import type { Override } from '../../model/shape';
import type { Kept, Prover, Trial } from './prover';

/** Layouts are tried without a capture, which is some fifty times quicker. */
const MAX_LAYOUTS = 120;
/** So that one deviation leaves some of the budget to the others. */
const MAX_PER_DEVIATION = 12;

interface Candidate extends Mend {
  trial: Trial;
}

/** Proves values that are estimated from an export's pixels: one holds if trying it makes its deviation go. */
class Estimator {
  /** The keys of the deviations that no guess mended. */
  readonly failed = new Set<string>();
  private readonly layouts: Kept[] = [];

  constructor(
    private readonly prover: Prover,
    private readonly live: LivePage,
    private readonly families: string[],
    private readonly isPossible: (guess: Guess) => boolean,
  ) {}

  async run(): Promise<void> {
    await this.mendUnfound(iconSizeGuesses);
    await this.mendUnfound(dashGuesses);
    await this.mendUnfound(stackingGuesses);
    await this.mendEach();
    await this.dropNeedless();
  }

  private async mendEach(): Promise<void> {
    for (let { survey } = this.prover.state.reading; survey; { survey } = this.prover.state.reading) {
      const next = causesFirst(survey).find((one) => !this.failed.has(keyOfDeviation(one)));
      if (!next || !this.prover.canTry) return;
      if (await this.mend(next, survey)) continue;
      for (const one of next.kind === 'text' ? linesLike(next, survey.deviations) : [next])
        this.failed.add(keyOfDeviation(one));
    }
  }

  /** A layout may only have made up for a fault that was found later. Then the page is no worse without it. */
  private async dropNeedless(): Promise<void> {
    const { layouts } = this;
    // Those that make up for each other go only together.
    if (layouts.length > 1 && (await this.dropIfNeedless(layouts))) return;
    for (const one of layouts) await this.dropIfNeedless([one]);
  }

  private async dropIfNeedless(some: Kept[]): Promise<boolean> {
    if (!this.prover.canTry || this.prover.endsWith(some)) return false;
    const trial = await this.prover.tryWithout(some);
    if (distanceOf(trial.reading.survey) > distanceOf(this.prover.state.reading.survey)) return false;
    this.prover.drop(trial, some);
    return true;
  }

  private get context(): Context {
    return contextOf(this.prover.subject.facts, this.prover.state.subject.facts, this.families);
  }

  /** An icon of another size, other dashes and an edge that lies under a neighbour are not found in the design, so they come first. */
  private async mendUnfound(guessesIn: (context: Context, survey: Survey) => Guess[]): Promise<void> {
    const { survey } = this.prover.state.reading;
    if (!survey || !this.prover.canTry) return;
    const candidates: Candidate[] = [];
    for (const guess of guessesIn(this.context, survey)) {
      const trial = await this.prover.try(guess.overrides);
      const isNearer = distanceOf(trial.reading.survey) < distanceOf(survey);
      if (isNearer && deviationsOn(trial.reading.survey, guess).length <= deviationsOn(survey, guess).length / 2)
        candidates.push({ guess, trial, residue: distanceOf(trial.reading.survey) });
    }
    this.keepBest(candidates);
  }

  private async guessesFor(deviation: Deviation, survey: Survey): Promise<Guess[]> {
    const { context } = this;
    if (deviation.kind !== 'gap') return paintGuesses(context, survey, deviation);
    const guesses = layoutGuesses(context, deviation.gap).filter(this.isPossible).slice(0, MAX_LAYOUTS);
    if (isWithinText(deviation.gap)) return guesses;
    const trials = [[], ...guesses.map(({ overrides }) => overrides)];
    return likeliestLayouts(context, survey, guesses, await this.live.paintedWith(this.prover.state.overrides, trials));
  }

  private async mend(deviation: Deviation, survey: Survey): Promise<boolean> {
    const candidates: Candidate[] = [];
    for (const guess of (await this.guessesFor(deviation, survey)).slice(0, MAX_PER_DEVIATION)) {
      if (!this.prover.canTry) break;
      if (!candidates.every((earlier) => isRival(guess, earlier, deviation))) continue;
      const trial = await this.prover.try(guess.overrides);
      const after = trial.reading.survey;
      if (after && !mends(deviation, guess, survey, after)) continue;
      const residue = after ? residueOf(deviation, guess, after) : 0;
      const isRoomOnly = deviation.kind === 'gap' && after && onlyMadeRoom(deviation, after);
      // No style is wrong where the room is for something that is missing, but a box still has another size.
      const changes = isRoomOnly
        ? [deviation.gap.to.item]
            .filter(({ kind }) => kind !== 'text')
            .map(({ located }) => describeSize(this.context, located, survey.scale))
        : guess.changes;
      candidates.push({ guess: { ...guess, changes: changes.filter(({ from, to }) => from !== to) }, trial, residue });
    }
    const kept = this.keepBest(candidates);
    if (kept && deviation.kind === 'gap') this.layouts.push(kept);
    return !!kept;
  }

  private keepBest(candidates: Candidate[]): Kept | undefined {
    const [best] = candidates.sort((a, b) => a.residue - b.residue);
    if (!best) return undefined;
    const { changes, overrides } = best.guess;
    const undoOf = ({ owner }: Found): Override[] =>
      overrides.filter(
        ({ element }) => element === owner?.element || !changes.some((other) => other.owner?.element === element),
      );
    const { subject } = this.prover;
    return this.prover.keep(
      best.trial,
      changes.map((change) => inImage({ ...change, undo: undoOf(change), estimated: true }, subject)),
    );
  }
}

/** Returns the keys of the deviations for which every guess has failed. */
export async function proveEstimates(prover: Prover, layers?: LayerTree): Promise<Set<string>> {
  const { live } = prover.subject;
  if (!live || !prover.canTry || !prover.state.reading.survey?.deviations.length) return new Set();
  const estimator = new Estimator(prover, live, await live.families(), fitsLayers(layers));
  await estimator.run();
  return estimator.failed;
}
