import type { LivePage } from '../../capture/capturer';
import type { Deviation } from '../../compare/export/deviations';
import { compareCorners } from '../../compare/export/find-edges';
import { outlineFor, type Located } from '../../compare/export/locate';
import type { Survey } from '../../compare/export/survey';
import type { CaptureFacts } from '../../model/capture';
import { changeOf } from '../../model/change';
import { distance, toHex } from '../../model/colour';
import { toNodes, type ElementNode } from '../../model/element-tree';
import { area, grow, intersect, move, overlaps, scaleBox, type Box } from '../../model/geometry';
import { edgesOf } from '../../model/edges';
import type { Override } from '../../model/shape';
import type { Found } from '../element-names';
import { mainRecolouring } from '../infer';
import { PixelCritic } from '../pixel-critic';
import {
  dashGuesses,
  fillGuesses,
  opacityGuesses,
  radiusGuesses,
  regionGuesses,
  ringGuesses,
  strokeGuesses,
} from './box-guesses';
import { changeOfShape, type Context, type Guess } from './guess';
import { iconSizeGuesses } from './icon-guesses';
import { describeGap, describeSwaps, layoutGuesses, misplacement } from './layout-guesses';
import { describeLackingRim, describeRegion, isFlat, isMissing } from './leftovers';
import { describeLine, linesLike, textGuesses } from './text-guesses';

/** The live page, as an instrument: it shows how the comparison would go with other styles. */
export interface Instrument {
  surveyWith(overrides: Override[]): Promise<{ survey: Survey; facts: CaptureFacts }>;
  paintedWith: LivePage['paintedWith'];
  families(): Promise<string[]>;
}

interface State {
  survey: Survey;
  facts: CaptureFacts;
  kept: Override[];
}

/** Captures for one rung: fewer of a large image, and never a number that depends on the machine's speed. */
const trialsFor = ({ built, deviations }: Survey): number =>
  deviations.length > MAX_DEVIATIONS ? 2 : Math.max(10, Math.min(36, Math.floor(50_000_000 / area(built))));
/** With more, each trial takes many seconds, and only a cause that they all share could account for them. */
const MAX_DEVIATIONS = 500;
/** CSS pixels. Something that is missing is larger than a line, and leaves more room than a wrong gap does. */
const MISSING = { size: 5, room: 8 };
const MAX_LAYOUTS = 120;
const MAX_PER_DEVIATION = 12;

/** A cause comes before what it can displace or repaint. */
const ORDER: Deviation['kind'][] = ['fill', 'text', 'gap', 'stroke', 'corners', 'left-over', 'pixels'];

function costOf({ deviations, resized }: Survey): number {
  const costs = deviations.map((one) => {
    if (one.kind === 'gap') return 1 + Math.min(20, Math.abs(one.gap.excess)) / 10;
    return one.kind === 'text'
      ? 2 + one.reading.wrong.length / 4
      : one.kind === 'pixels' || one.kind === 'left-over'
        ? Math.log10(10 + area(one.region)) / 3
        : 1;
  });
  return costs.reduce((sum, cost) => sum + cost, Number(resized));
}

/** Names a deviation in a way that lasts from one trial to the next. */
function keyOf(deviation: Deviation): string {
  const name = ({ shape }: Located): string => `${shape.element}${shape.pseudo ?? ''}`;
  if (deviation.kind === 'gap')
    return `gap ${deviation.gap.axis} ${name(deviation.gap.from.item.located)} ${name(deviation.gap.to.item.located)}`;
  return 'located' in deviation
    ? `${deviation.kind} ${name(deviation.located)}`
    : `${deviation.kind} ${deviation.region.x >> 4} ${deviation.region.y >> 4}`;
}

/** How far a box's corners are from the design's, even where they pass. */
function cornerErrorOf(survey: Survey, { shape }: Located): number {
  const box = survey.located.find(
    (other) =>
      other.shape.kind === shape.kind && other.shape.element === shape.element && other.shape.pseudo === shape.pseudo,
  );
  const larger = box ? compareCorners(survey, outlineFor(box, survey.scale), box.offsets) : [];
  return Math.abs(larger.reduce<number>((sum, value) => sum + (value ?? 0), 0));
}

/** How far the lines of an element are from the design's, even where they pass. */
function errorOf({ located }: Survey, { shape }: Located): number {
  const lines = located.filter((other) => other.shape.kind === 'text' && other.shape.element === shape.element);
  const error = ({ match, reading }: Located): number =>
    1 -
    (match?.likeness ?? 0) +
    (reading
      ? Math.abs(Math.log(reading.ink)) / 2 +
        2 * Math.abs(Math.log(reading.width)) +
        distance(reading.colours.design, reading.colours.built) / 255
      : 0);
  return lines.reduce((sum, line) => sum + error(line), 0) / Math.max(1, lines.length);
}

/** Whether a trial has made a deviation go away, and the whole better for it. */
function mends(deviation: Deviation, before: Survey, after: Survey): boolean {
  if (after.deviations.some((other) => keyOf(other) === keyOf(deviation)) || costOf(after) >= costOf(before))
    return false;
  return deviation.kind !== 'text' || errorOf(after, deviation.located) <= errorOf(before, deviation.located) - 0.02;
}

/** Whether a gap that was just widened now shows that something is missing in it. */
function onlyMadeRoom(deviation: Deviation, survey: Survey): boolean {
  if (deviation.kind !== 'gap') return false;
  const by = deviation.gap.excess * survey.scale;
  return (
    by > MISSING.room * survey.scale &&
    survey.deviations.some(
      (other) => overlaps(other.region, grow(deviation.region, by)) && isMissingThing(survey, other),
    )
  );
}

const isMissingThing = (survey: Survey, deviation: Deviation): boolean =>
  Math.min(deviation.region.width, deviation.region.height) > MISSING.size * survey.scale &&
  isMissing(survey, deviation);

const onPage = ({ scale, origin }: Survey, region: Box): Box => move(scaleBox(region, 1 / scale), origin.x, origin.y);

/** Finds the causes of a difference from an export. It tries a guess in the live page, and states it if the difference goes away. */
class ExportCritic {
  private readonly changes: Found[] = [];
  private readonly passedOver = new Set<string>();
  private readonly top: number;
  private left: number;

  constructor(
    private state: State,
    private readonly context: Context,
    private readonly page?: Instrument,
  ) {
    this.left = trialsFor(state.survey);
    const frame = onPage(state.survey, state.survey.frame.box);
    const distanceOf = ({ box }: ElementNode): number =>
      edgesOf(box).reduce((sum, edge, side) => sum + Math.abs(edge - (edgesOf(frame)[side] ?? 0)), 0);
    this.top = context.nodes.reduce(
      (best, node, at) => (distanceOf(node) <= distanceOf(context.nodes[best] ?? node) ? at : best),
      0,
    );
  }

  async explain(): Promise<Found[]> {
    for (const guesses of [iconSizeGuesses, dashGuesses]) if (this.page) await this.mendUnfound(this.page, guesses);
    for (let next = this.next(); next && this.page && this.left > 0; next = this.next())
      if (!(await this.mend(next, this.page))) this.passOver(next);
    return [...this.changes, ...this.describeRest()];
  }

  /** An icon of another size and a border with other dashes are not found in the design, so they come first. */
  private async mendUnfound(page: Instrument, guessesIn: (context: Context, survey: Survey) => Guess[]): Promise<void> {
    const { survey, facts, kept } = this.state;
    const within = ({ deviations, located }: Survey, { overrides }: Guess): number =>
      deviations.filter(
        ({ kind, region }) =>
          kind !== 'gap' &&
          located.some(
            ({ shape, box }) => overrides.some(({ element }) => element === shape.element) && overlaps(box, region),
          ),
      ).length;
    const mended: { guess: Guess; state: State }[] = [];
    for (const guess of guessesIn({ ...this.context, shapes: facts.shapes ?? [] }, survey)) {
      const overrides = [...kept, ...guess.overrides];
      const tried = await page.surveyWith(overrides);
      if (within(tried.survey, guess) <= within(survey, guess) / 2)
        mended.push({ guess, state: { ...tried, kept: overrides } });
    }
    const [best] = mended.sort((a, b) => costOf(a.state.survey) - costOf(b.state.survey));
    if (best) this.keep(best.guess, best.state);
  }

  private keep({ changes, overrides }: Guess, state: State): void {
    this.state = state;
    const undoOf = ({ owner }: Found): Override[] =>
      overrides.filter(
        ({ element }) => element === owner?.element || !changes.some((other) => other.owner?.element === element),
      );
    this.changes.push(...changes.map((change) => ({ ...change, undo: undoOf(change), estimated: true })));
  }

  private next(): Deviation | undefined {
    const { survey } = this.state;
    // What is not where it should be may seem to have another fill or other words.
    const isLost = (one: Deviation): boolean => 'located' in one && !one.located.found[0];
    const rank = (one: Deviation): number =>
      one.kind === 'fill' && survey.resized
        ? ORDER.indexOf('gap') + 0.5
        : ORDER.indexOf(one.kind) + Number(one.kind === 'text' && isLost(one)) / 2;
    return survey.deviations
      .filter((one) => !this.passedOver.has(keyOf(one)) && !this.followsFromAnother(one))
      .sort((a, b) => rank(a) - rank(b))[0];
  }

  private passOver(deviation: Deviation): void {
    const all = deviation.kind === 'text' ? linesLike(deviation, this.state.survey.deviations) : [deviation];
    for (const one of all) this.passedOver.add(keyOf(one));
  }

  /** The gap where something is missing is no fault of its own, and nor are the pixels of what is wrong anyway. */
  private followsFromAnother(deviation: Deviation): boolean {
    const { survey } = this.state;
    if (deviation.kind === 'gap') {
      const { axis, excess } = deviation.gap;
      const by = Math.abs(excess) * survey.scale;
      const room =
        axis === 'x'
          ? { ...grow(deviation.region, 2), x: deviation.region.x - by, width: deviation.region.width + 2 * by }
          : { ...deviation.region, y: deviation.region.y - by, height: deviation.region.height + 2 * by };
      const side = axis === 'x' ? 'width' : 'height';
      return survey.deviations.some(
        (other) =>
          overlaps(other.region, room) &&
          other.region[side] > by / 3 &&
          by > MISSING.room * survey.scale &&
          isMissingThing(survey, other),
      );
    }
    if (deviation.kind !== 'pixels') return false;
    return survey.deviations.some(
      (other) =>
        'located' in other &&
        area(intersect(grow(other.located.box, 3 * survey.scale), deviation.region)) >= area(deviation.region) * 0.9 &&
        (other.kind !== 'corners' || area(deviation.region) < area(other.region) / 4),
    );
  }

  private async guessesFor(deviation: Deviation, page?: Instrument): Promise<Guess[]> {
    const { survey, facts, kept } = this.state;
    const context = { ...this.context, shapes: facts.shapes ?? [] };
    if (deviation.kind !== 'gap') return this.paintGuesses(deviation, context);
    const guesses = layoutGuesses(context, deviation.gap, this.top).slice(0, MAX_LAYOUTS);
    const [unchanged, ...layouts] =
      (await page?.paintedWith(kept, [[], ...guesses.map(({ overrides }) => overrides)])) ?? [];
    if (!unchanged) return [];
    const before = { ...unchanged, shapes: context.shapes };
    const now = misplacement(survey, before, unchanged);
    // Where two guesses do about as well, the earlier is the likelier.
    return guesses
      .map((guess, at) => ({ guess, cost: misplacement(survey, before, layouts[at] ?? unchanged) + at * 0.004 }))
      .filter(({ cost }) => cost < now - 1)
      .sort((a, b) => a.cost - b.cost)
      .slice(0, 2)
      .map(({ guess }) => guess);
  }

  private paintGuesses(deviation: Deviation, context: Context): Guess[] {
    const { survey } = this.state;
    switch (deviation.kind) {
      case 'text':
        return [
          ...opacityGuesses(context, deviation.located.shape, survey.deviations, this.state.facts.backdrop),
          ...textGuesses(context, linesLike(deviation, survey.deviations), survey.scale),
        ];
      case 'corners':
        return radiusGuesses(context, deviation, survey.deviations);
      case 'stroke':
        return strokeGuesses(context, deviation, survey.deviations, survey.scale);
      case 'fill':
        return fillGuesses(context, deviation, survey.deviations, this.state.facts.backdrop);
      default: {
        const region = onPage(survey, deviation.region);
        const colour = mainRecolouring(
          { reference: survey.aligned, candidate: survey.built },
          deviation.region,
        )?.wanted;
        return [...regionGuesses(context, region), ...(colour ? ringGuesses(context, region, toHex(colour)) : [])];
      }
    }
  }

  private async mend(deviation: Deviation, page: Instrument): Promise<boolean> {
    const { survey, kept } = this.state;
    const mended: { guess: Guess; state: State; error: number }[] = [];
    for (const guess of (await this.guessesFor(deviation, page)).slice(0, MAX_PER_DEVIATION)) {
      if (this.left-- <= 0) break;
      const overrides = [...kept, ...guess.overrides];
      const tried = await page.surveyWith(overrides);
      if (!mends(deviation, survey, tried.survey)) continue;
      const error = deviation.kind === 'corners' ? cornerErrorOf(tried.survey, deviation.located) : 0;
      mended.push({ guess, error, state: { ...tried, kept: overrides } });
      // Neighbouring radii all pass, so the nearest is looked for.
      if (error < 1.5) break;
    }
    const [best] = mended.sort((a, b) => a.error - b.error);
    if (!best) return false;
    this.keep(onlyMadeRoom(deviation, best.state.survey) ? { ...best.guess, changes: [] } : best.guess, best.state);
    return true;
  }

  private describeRest(): Found[] {
    const { survey, facts } = this.state;
    const context = { ...this.context, shapes: facts.shapes ?? [] };
    const rest = survey.deviations
      .filter((one) => !this.followsFromAnother(one))
      .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
    const pixels = new PixelCritic(
      { reference: survey.aligned, candidate: survey.built },
      { ...facts, origin: survey.origin },
    );
    const described = rest.slice(0, 40).flatMap((deviation): Found[] => {
      if (deviation.kind === 'text')
        return [
          isFlat(survey.aligned, deviation.region)
            ? changeOfShape(context, deviation.located.shape, { kind: 'extra' })
            : describeLine(context, deviation, survey),
        ];
      if (deviation.kind === 'gap') return [describeGap(context, deviation.gap, this.top)];
      if ('located' in deviation)
        return (this.paintGuesses(deviation, context).at(deviation.kind === 'fill' ? -1 : 0)?.changes ?? []).map(
          (change) => ({ ...change, guess: deviation.kind !== 'fill' || undefined }),
        );
      const known = describeRegion(context, survey, deviation, onPage(survey, deviation.region));
      return known
        ? [known]
        : pixels.explain([deviation.region]).map((change) => ({ ...change, region: onPage(survey, change.region) }));
    });
    // What is gone explains more than what moved because of it.
    return described.sort((a, b) => Number(b.kind === 'missing') - Number(a.kind === 'missing'));
  }
}

/** What differs between a capture and its export. Regions are on the page. With no live page, values are only guessed. */
export async function critiqueExport(
  survey: Survey | undefined,
  facts: CaptureFacts,
  page?: Instrument,
): Promise<Found[]> {
  if (!survey?.deviations.length) return [];
  if (survey.isUnlike) return [changeOf({ kind: 'pixels', region: onPage(survey, survey.frame.box) })];
  const context = {
    nodes: toNodes(facts.elements ?? []),
    shapes: facts.shapes ?? [],
    families: (await page?.families()) ?? [],
  };
  // Either of these leaves every gap around it wrong.
  const whole = [...describeSwaps(context, survey), ...describeLackingRim(context, survey)];
  if (whole.length) return whole;
  return new ExportCritic({ survey, facts, kept: [] }, context, page).explain();
}
